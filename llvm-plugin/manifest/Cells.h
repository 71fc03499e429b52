// Finds the memory whose contents can be facts: what a kernel reads of a
// __constant__, and the sizes and flags that it reads through a pointer.

#ifndef JITSPEC_PLUGIN_CELLS_H
#define JITSPEC_PLUGIN_CELLS_H

#include "Manifest.h"

namespace llvm {
class DataLayout;
class Function;
class LoadInst;
class Value;
} // namespace llvm

namespace jitspec {

/// Where \p Pointer points, if that is a fixed place in a __constant__ that the
/// host can write, or behind a pointer among the kernel's arguments.
std::optional<Location> locationOf(const llvm::Value &Pointer,
                                   const llvm::DataLayout &DL);

/// Whether it reads an integer near the start of what an argument points to.
bool mayReadSize(const llvm::LoadInst &Load);

/// For a flattened kernel whose fields, variables and footprint are in \p Info.
std::vector<Cell> findCells(llvm::Function &Kernel, const KernelInfo &Info);

} // namespace jitspec

#endif
