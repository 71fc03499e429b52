// Clang keeps the contents of `float *Buffers[] = {A, B}` in a constant table,
// and LLVM makes such a table of a switch. ptxas refuses one that holds the
// address of a __shared__ variable.

#ifndef JITSPEC_PLUGIN_SHAREDTABLES_H
#define JITSPEC_PLUGIN_SHAREDTABLES_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has each function that reads such a table fill its own.
bool localizeSharedTables(llvm::Module &M);

/// Has the pipelines of \p Builder end with that. A step that gives a variable
/// a twin then finds all its uses in the code.
void localizeSwitchTables(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
