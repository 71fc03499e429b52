// --cuda-include-ptx= and --no-cuda-include-ptx=, which mean the same on a
// compile line and on a link line.

#ifndef JITSPEC_WRAPPER_PTXCHOICE_H
#define JITSPEC_WRAPPER_PTXCHOICE_H

#include "Arch.h"
#include <optional>
#include <vector>

namespace jitspec {

class PtxChoice {
public:
  /// Records one option. \p Value is "all" or an arch.
  llvm::Error add(llvm::StringRef Value, bool Include);

  /// The last option that covers \p A decides; \p Default does if none does.
  bool includes(Arch A, bool Default = false) const;

private:
  struct Rule {
    std::optional<Arch> Only;
    bool Include;
  };
  std::vector<Rule> Rules;
};

} // namespace jitspec

#endif
