// Trades registers for occupancy.

#ifndef JITSPEC_COMPILER_REGISTERS_H
#define JITSPEC_COMPILER_REGISTERS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace jitspec {

/// The most registers with which a multiprocessor holds markedly more blocks of
/// that many threads than it does with \p Registers, if it can.
std::optional<unsigned> tighterLimit(unsigned Registers, unsigned Threads);

/// Returns whether it did: a kernel with a limit of its own keeps that.
bool limitRegisters(std::string &PTX, unsigned Limit);

/// The same through the number of blocks, for a kernel that declares its
/// \p Threads, and then lets ptxas spill to the shared memory that is left.
/// That needs CUDA 13.
bool spillToShared(std::string &PTX, std::optional<unsigned> Limit,
                   unsigned Threads);

} // namespace jitspec

#endif
