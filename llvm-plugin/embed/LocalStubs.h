// Without RDC, each file that instantiates a kernel template has a kernel of
// its own, built with its own flags and bound to its own variables. But the
// linker keeps only one host stub, so all files would launch the same of these
// kernels. nvcc makes such stubs static.

#ifndef JITSPEC_PLUGIN_LOCALSTUBS_H
#define JITSPEC_PLUGIN_LOCALSTUBS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// With -jitspec-local-stubs, makes a host module use its own stubs. A file
/// that only declares the kernel still finds one under the usual name.
void localizeStubs(llvm::Module &M);

} // namespace jitspec

#endif
