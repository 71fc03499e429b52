// Runs the blocks backwards in every other launch.

#ifndef JITSPEC_PLUGIN_ZIGZAG_H
#define JITSPEC_PLUGIN_ZIGZAG_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// For a module whose kernel is mergeable. It comes after every pass that
/// changes the grid.
bool zigzagBlocks(llvm::Module &M);

} // namespace jitspec

#endif
