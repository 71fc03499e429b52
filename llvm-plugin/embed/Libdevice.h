// libdevice is written for nvcc's back end, and LLVM's takes liberties with it
// that change results.

#ifndef JITSPEC_PLUGIN_LIBDEVICE_H
#define JITSPEC_PLUGIN_LIBDEVICE_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Lets __mul24 wrap. With -jitspec-libdevice-as-nvcc, also keeps the back end
/// from fusing the products whose rounding error a function corrects.
void protectLibdevice(llvm::Module &M);

} // namespace jitspec

#endif
