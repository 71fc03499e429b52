// The back end converts between a 128-bit integer and a floating-point number
// by calling a runtime library, and the device has none.

#ifndef JITSPEC_PLUGIN_WIDECONVERSIONS_H
#define JITSPEC_PLUGIN_WIDECONVERSIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// In a device module, rewrites those conversions in terms of 64-bit ones.
void expandWideConversions(llvm::Module &M);

} // namespace jitspec

#endif
