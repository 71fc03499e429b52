// Relocatable device code travels in a section that host linkers throw away. A
// link that did not see it would succeed, and its kernels would be missing.

#ifndef JITSPEC_PLUGIN_LINKMARKER_H
#define JITSPEC_PLUGIN_LINKMARKER_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// The host linker's error shows this name, so it says what to do. Objects hold
/// it, so it must not change.
inline constexpr llvm::StringLiteral LinkMarkerPrefix =
    "__device_code_is_not_linked__link_with_jitspec_cuda_or_add_its_dlink_"
    "object__";

/// Makes a host module that has relocatable kernels or variables refer to a
/// symbol that only a device link of this very code defines.
void requireDeviceLink(llvm::Module &M);

} // namespace jitspec

#endif
