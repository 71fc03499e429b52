// How many blocks a multiprocessor holds.

#ifndef JITSPEC_FORMAT_OCCUPANCY_H
#define JITSPEC_FORMAT_OCCUPANCY_H

#include "llvm/Support/MathExtras.h"

namespace jitspec {

/// As far as registers decide. Every GPU since Volta has four files of 512
/// registers a lane, and hands them out in eights.
inline unsigned residentBlocks(unsigned Registers, unsigned Threads) {
  return 512 / llvm::alignTo(Registers, 8) * 4 / llvm::divideCeil(Threads, 32);
}

} // namespace jitspec

#endif
