// Runs the blocks the other way round from the launch before.

#ifndef JITSPEC_PLUGIN_ZIGZAG_H
#define JITSPEC_PLUGIN_ZIGZAG_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// For a module whose kernel is reversible. It comes after every pass that
/// changes the grid. Returns whether the launch may steer it, which it may not
/// if the program would see the size of its shared memory change.
bool zigzagBlocks(llvm::Module &M);

} // namespace jitspec

#endif
