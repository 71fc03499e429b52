// The objects in one file of a link.

#ifndef JITSPEC_WRAPPER_ARCHIVES_H
#define JITSPEC_WRAPPER_ARCHIVES_H

#include "LinkObject.h"

namespace jitspec {

struct LinkInput {
  std::vector<LinkObject> Objects;
  bool Lazy = false; ///< An archive, whose members are linked only if needed.
};

/// Adds nothing for a file of another kind.
llvm::Error addObject(llvm::MemoryBufferRef Buffer, const llvm::Twine &Name,
                      LinkInput &Input);

/// The identifier of \p Buffer is its path, which a thin archive needs.
llvm::Error addArchive(llvm::MemoryBufferRef Buffer, LinkInput &Input);

} // namespace jitspec

#endif
