// Runs a variant and the generic kernel on a copy of what a launch writes, and
// compares the results. The program's own memory is only read. Everything is
// queued on the launch's stream, and looked at when it is done.

#ifndef JITSPEC_GPU_REHEARSAL_H
#define JITSPEC_GPU_REHEARSAL_H

#include "Ranges.h"
#include "Variant.h"

namespace jitspec {

class Rehearsal {
public:
  /// An error completes "cannot be checked: ...".
  static llvm::Expected<std::unique_ptr<Rehearsal>>
  start(const Launch &L, const KernelInfo &Kernel, Variant &Tested,
        Variant &Generic);

  bool isRunning() const;

  struct Difference {
    uint64_t Address; ///< In the program's memory.
    const Field *Pointer;
    int64_t Offset; ///< From that pointer.
  };
  /// The first one, if any. Frees the copies, so it is owed once it has ended.
  llvm::Expected<std::optional<Difference>> finish();

private:
  /// Spans that overlap are copied together, and keep their aliasing.
  struct Region {
    uint64_t Begin, End;
    size_t Place = 0; ///< In each copy.
    llvm::SmallVector<Ranges::Span, 2> Spans;
  };
  /// The copies, in the order in which they lie in Scratch.
  enum Copy : uint8_t { Work, Before, OfVariant, Copies };

  llvm::Error run(const Launch &L, Variant &Tested, Variant &Generic);
  llvm::Expected<std::optional<size_t>> compare(CUstream Stream) const;
  CUdeviceptr address(Copy Which) const { return Scratch + Which * Size; }

  const KernelInfo *Kernel = nullptr;
  std::vector<Region> Regions;
  std::vector<uint64_t> Values; ///< Of the kernel's fields.
  CUdeviceptr Scratch = 0;
  size_t Size = 0;
  CUevent Done = nullptr;
};

} // namespace jitspec

#endif
