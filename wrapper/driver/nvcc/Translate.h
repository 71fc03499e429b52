// Gives nvcc's options their meaning in clang's terms. Where the build stops
// and what its outputs are called is left to Phases.h.

#ifndef JITSPEC_WRAPPER_NVCC_TRANSLATE_H
#define JITSPEC_WRAPPER_NVCC_TRANSLATE_H

#include "BuildOptions.h"
#include "NvccLine.h"

namespace jitspec {

struct Translation {
  struct Input {
    std::string Path;
    std::string Language; ///< For clang's -x; "none" lets the name decide.
    size_t Position;      ///< How many of the flags come before it.

    bool isCuda() const;
    bool isPtx() const;
    bool isForLinker() const;
  };

  /// All flags, and \p Chosen in their places.
  Words with(llvm::ArrayRef<Input> Chosen) const;

  Words Flags;
  std::vector<Input> Inputs; ///< On clang's own line they count as flags.
  BuildOptions Options;
};

llvm::Expected<Translation> translate(const NvccLine &Line);

} // namespace jitspec

#endif
