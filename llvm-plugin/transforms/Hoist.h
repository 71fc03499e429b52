// Moves an instruction up, with the arithmetic that it needs.

#ifndef JITSPEC_PLUGIN_HOIST_H
#define JITSPEC_PLUGIN_HOIST_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class DominatorTree;
class Instruction;
} // namespace llvm

namespace jitspec {

/// Makes \p I known at \p Place, or changes nothing and returns false. Only
/// what cannot fail is moved, and the loads for which the caller vouches.
bool hoist(llvm::Instruction &I, llvm::Instruction &Place,
           const llvm::DominatorTree &Before,
           llvm::function_ref<bool(const llvm::Instruction &)> Vouches);

} // namespace jitspec

#endif
