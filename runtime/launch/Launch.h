// One launch, whichever call asked for it.

#ifndef JITSPEC_LAUNCH_LAUNCH_H
#define JITSPEC_LAUNCH_LAUNCH_H

#include "Facts.h"
#include "HookABI.h"
#include <cstring>
#include <cuda.h>

namespace jitspec {

inline Extent toExtent(dim3 D) { return {D.x, D.y, D.z}; }

struct Launch {
  Extent Grid, Block;
  void **Args = nullptr;
  size_t SharedBytes = 0;
  CUstream Stream = nullptr;
  llvm::ArrayRef<cudaLaunchAttribute> Attributes;
  /// A graph node runs again and again unguarded, so only facts about its own
  /// arguments and geometry can hold for it.
  bool InGraph = false;

  uint64_t threads() const { return uint64_t(Block.X) * Block.Y * Block.Z; }
  uint64_t blocks() const { return uint64_t(Grid.X) * Grid.Y * Grid.Z; }

  uint64_t read(uint32_t Param, uint32_t Offset, uint32_t Size) const {
    const char *Bytes = static_cast<const char *>(Args[Param]) + Offset;
    auto Load = [Bytes](auto Value) -> uint64_t {
      std::memcpy(&Value, Bytes, sizeof Value);
      return Value;
    };
    return Size == 8   ? Load(uint64_t())
           : Size == 4 ? Load(uint32_t())
           : Size == 2 ? Load(uint16_t())
                       : Load(uint8_t());
  }
  uint64_t read(const Field &F) const {
    return read(F.Param, F.Offset, F.Size);
  }
};

} // namespace jitspec

#endif
