// One launch, whichever call asked for it.

#ifndef JITSPEC_GPU_LAUNCH_H
#define JITSPEC_GPU_LAUNCH_H

#include "Facts.h"
#include <cuda.h>

namespace jitspec {

struct Launch {
  Extent Grid, Block;
  void **Args = nullptr;
  size_t SharedBytes = 0;
  CUstream Stream = nullptr;
  llvm::ArrayRef<CUlaunchAttribute> Attributes;
  /// Other nodes of the graph may run beside it.
  bool InGraph = false;
  /// The calls before it on its stream that are not known to have ended. For a
  /// node, the size of its graph.
  uint64_t Backlog = 0;
  /// At least so many of its thread's launches, on any stream, have not been
  /// waited for.
  uint64_t Unawaited = 0;
  /// Its thread's launches since that last waited. Unlike the backlog, this is
  /// not kept down by the Brake.
  uint64_t SinceWait = 0;

  uint64_t threads() const { return uint64_t(Block.X) * Block.Y * Block.Z; }
  uint64_t blocks() const { return uint64_t(Grid.X) * Grid.Y * Grid.Z; }

  uint64_t read(const Field &F) const {
    return readField(Args, F.Param, F.Offset, F.Size);
  }
};

} // namespace jitspec

#endif
