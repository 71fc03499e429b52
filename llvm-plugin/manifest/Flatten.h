// Makes unoptimized kernels readable for the analyses behind the manifest.

#ifndef JITSPEC_PLUGIN_FLATTEN_H
#define JITSPEC_PLUGIN_FLATTEN_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Inlines what the kernels call and turns locals into values. The result is
/// for analysis: it ignores noinline and optnone, and has no debug information.
void flattenKernels(llvm::Module &M);

} // namespace jitspec

#endif
