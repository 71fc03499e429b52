// The test with which a variant that assumes the contents of memory begins.

#ifndef JITSPEC_PLUGIN_MEMORYGUARD_H
#define JITSPEC_PLUGIN_MEMORYGUARD_H

#include "Facts.h"
#include <map>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace jitspec {

/// By offset.
using KnownBytes = std::map<uint64_t, char>;

/// What a __constant__ holds, or what a pointer field points to.
struct Expectation {
  KnownBytes Bytes;
  uint32_t Readable = 0; ///< An offset from the pointer that is sure to be.
};

/// Ends \p Entry with code that goes to \p Fast if memory is as expected, and
/// otherwise to \p Slow. Every thread of a launch goes the same way. \p Block
/// is the fact about its size.
void emitGuard(llvm::BasicBlock &Entry,
               const std::map<Location, Expectation> &Roots, Extent Block,
               llvm::BasicBlock &Fast, llvm::BasicBlock &Slow);

} // namespace jitspec

#endif
