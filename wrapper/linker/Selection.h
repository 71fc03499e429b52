// Decides which objects are part of a link before the host linker has run.

#ifndef JITSPEC_WRAPPER_SELECTION_H
#define JITSPEC_WRAPPER_SELECTION_H

#include "LinkInputs.h"

namespace jitspec {

struct Selection {
  /// The objects whose device code is linked, in command-line order.
  std::vector<const LinkObject *> DeviceObjects;
  /// Whether anything has device code, or calls cudart or libjitspec.
  bool UsesCuda = false;
};

/// \p Required are the host symbols that the command line asks for.
llvm::Expected<Selection> selectObjects(llvm::ArrayRef<LinkInput> Inputs,
                                        llvm::ArrayRef<std::string> Required);

} // namespace jitspec

#endif
