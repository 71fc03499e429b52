// NVPTX copies or clears 128 bytes or more one byte at a time, and fewer in
// words of at most eight bytes, however well they are aligned.

#ifndef JITSPEC_PLUGIN_LARGECOPIES_H
#define JITSPEC_PLUGIN_LARGECOPIES_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Does those of a fixed size in the widest words that their alignment allows.
/// It follows the optimizer, which removes a copy best while it is whole.
void expandLargeCopies(llvm::Module &M);

} // namespace jitspec

#endif
