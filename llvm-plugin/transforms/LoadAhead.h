// Starts loads before the branches that precede them.

#ifndef JITSPEC_PLUGIN_LOADAHEAD_H
#define JITSPEC_PLUGIN_LOADAHEAD_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

bool loadAhead(llvm::Function &Kernel);

} // namespace jitspec

#endif
