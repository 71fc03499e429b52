// Links the relocatable device code of one arch as bitcode, and compiles the
// whole: link-time optimization, whether or not the user asked for it.

#ifndef JITSPEC_WRAPPER_DEVICELINK_H
#define JITSPEC_WRAPPER_DEVICELINK_H

#include "DevicePlan.h"
#include "Toolkit.h"

namespace jitspec {

/// If a part has no bitcode, the rest is no whole program, and the result has
/// SASS alone. \p Log receives the assembler's remarks.
llvm::Expected<DeviceCode> linkDeviceCode(const DevicePlan &Plan,
                                          const Toolkit &Kit,
                                          llvm::raw_ostream &Log);

} // namespace jitspec

#endif
