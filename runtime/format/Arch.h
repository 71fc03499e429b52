// GPU architectures and CUDA's rules for which code runs on which GPU.

#ifndef JITSPEC_FORMAT_ARCH_H
#define JITSPEC_FORMAT_ARCH_H

#include "llvm/Support/Error.h"
#include <compare>
#include <string>

namespace jitspec {

struct Arch {
  unsigned SM = 0; ///< 90 for sm_90.
  char Suffix = 0; ///< 'a' (this GPU only), 'f' (its family) or 0.

  /// Accepts sm_90, SM_90, sm90, compute_90, 90 and 9.0, with a suffix or not.
  static llvm::Expected<Arch> parse(llvm::StringRef Text);
  std::string str() const;
  auto operator<=>(const Arch &) const = default;
};

bool sassRunsOn(Arch Code, Arch GPU);

/// The rule for PTX, which bitcode follows too.
bool compilesFor(Arch Code, Arch GPU);

/// What to ask the assembler for when PTX for \p Code is to run on \p GPU.
Arch assemblyArch(Arch Code, Arch GPU);

} // namespace jitspec

#endif
