// Signed overflow is undefined, but a build that does not know the operands can
// seldom make use of that, and its code wraps. Programs rely on it, in hashes
// above all. A fact must not turn their overflow into a licence.

#ifndef JITSPEC_PLUGIN_WRAPINTEGERS_H
#define JITSPEC_PLUGIN_WRAPINTEGERS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Takes away the promise that integers do not overflow. It is to follow the
/// simplification that the SASS has had too, and to precede the facts, from
/// which the optimizer proves most of it again.
void wrapIntegers(llvm::Module &M);

} // namespace jitspec

#endif
