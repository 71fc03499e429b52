// The files between the stages of one link.

#ifndef JITSPEC_WRAPPER_FILES_H
#define JITSPEC_WRAPPER_FILES_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace jitspec {

class Intermediates {
public:
  /// With \p Keep they are named after \p Output; otherwise they are temporary.
  Intermediates(llvm::StringRef Output, bool Keep)
      : Output(Output), Keep(Keep) {}
  Intermediates(const Intermediates &) = delete;
  Intermediates &operator=(const Intermediates &) = delete;
  ~Intermediates();

  /// Writes a file that another program needs, and returns its path.
  llvm::Expected<std::string> write(llvm::StringRef Suffix,
                                    llvm::StringRef Bytes);

  /// Writes a file only if files are kept.
  llvm::Error show(const llvm::Twine &Suffix, llvm::StringRef Bytes);

private:
  std::string Output;
  bool Keep;
  std::vector<std::string> Temporary;
};

} // namespace jitspec

#endif
