// Tells which instructions let a block observe anything but its own progress.

#ifndef JITSPEC_PLUGIN_EFFECTS_H
#define JITSPEC_PLUGIN_EFFECTS_H

namespace llvm {
class Instruction;
} // namespace llvm

namespace jitspec {

/// A barrier, shuffle or vote among the threads of a block.
bool isBlockCollective(const llvm::Instruction &I);

/// Whether \p I touches no memory but through its pointer operands, and cannot
/// wait for or learn of another block, another kernel or the host.
bool staysInBlock(const llvm::Instruction &I);

} // namespace jitspec

#endif
