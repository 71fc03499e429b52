// The vtable of an abstract class names a function of the C++ runtime, and the
// device has no such runtime.

#ifndef JITSPEC_PLUGIN_PUREVIRTUAL_H
#define JITSPEC_PLUGIN_PUREVIRTUAL_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// In a device module, makes a call of a pure or deleted virtual function trap.
/// The program's own handler, if it has one, is kept.
void definePureVirtualHandlers(llvm::Module &M);

} // namespace jitspec

#endif
