// LLVM works out which memory a load or store reaches, but not a matrix load or
// an atomic with a scope. With a generic address, ptxas cannot use the
// instructions that shared memory has for them.

#ifndef JITSPEC_PLUGIN_NAMEDSPACES_H
#define JITSPEC_PLUGIN_NAMEDSPACES_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Gives those the address space of the variable or parameter that they reach.
void nameAddressSpaces(llvm::Module &M);

} // namespace jitspec

#endif
