// Runs variants and the generic kernel on a copy of what a launch writes, to
// time them or to compare the results. The program's own memory is only read.
// Everything is queued on the launch's stream, and looked at when it is done.

#ifndef JITSPEC_GPU_REHEARSAL_H
#define JITSPEC_GPU_REHEARSAL_H

#include "Ranges.h"
#include "Variant.h"

namespace jitspec {

class Rehearsal {
public:
  /// Makes the copy. An error completes "cannot be checked: ...".
  static llvm::Expected<std::unique_ptr<Rehearsal>>
  prepare(const Launch &L, const KernelInfo &Kernel);
  /// Gives the copy the contents that the launch would find.
  bool reset() const;
  bool launch(Variant &Code) const { return Code.launch(Moved); }
  /// Runs both, for difference() to look at.
  bool runBoth(Variant &Tested, Variant &Generic) const;
  /// Frees the copies. It is owed once the work has ended.
  void release(CUstream Stream) const {
    driver().MemFreeAsync(Scratch, Stream);
  }

  /// prepare() and runBoth(), for finish().
  static llvm::Expected<std::unique_ptr<Rehearsal>>
  start(const Launch &L, const KernelInfo &Kernel, Variant &Tested,
        Variant &Generic);

  bool isRunning() const;

  struct Difference {
    uint64_t Address; ///< In the program's memory.
    const Field *Pointer;
    int64_t Offset; ///< From that pointer.
  };
  /// The first one, if any. Waits for \p Stream.
  llvm::Expected<std::optional<Difference>> difference(CUstream Stream) const;
  /// difference() and release(), on a stream of its own.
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

  llvm::Error copyIn(const Launch &L);
  bool duplicate(Copy To, Copy From) const;
  llvm::Expected<std::optional<size_t>> compare(CUstream Stream) const;
  CUdeviceptr address(Copy Which) const { return Scratch + Which * Size; }

  const KernelInfo *Kernel = nullptr;
  std::vector<Region> Regions;
  std::vector<uint64_t> Values; ///< Of the kernel's fields.
  std::vector<std::string> Arguments;
  llvm::SmallVector<void *> Pointers; ///< To those.
  Launch Moved;                       ///< With its pointers in the copy.
  CUdeviceptr Scratch = 0;
  size_t Size = 0;
  CUevent Done = nullptr;
};

} // namespace jitspec

#endif
