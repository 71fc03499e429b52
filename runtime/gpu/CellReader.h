// Learns what a kernel's cells hold without making the program wait. It queues
// copies to pinned memory before a launch, and looks at them some time later.

#ifndef JITSPEC_GPU_CELLREADER_H
#define JITSPEC_GPU_CELLREADER_H

#include "Driver.h"
#include "Launch.h"
#include <mutex>

namespace jitspec {

/// The pinned memory of one context. It goes with it, as freeing would wait.
class PinnedPool {
public:
  /// Null if there is none to be had. May wait for every running kernel.
  char *take(size_t Size);

private:
  std::mutex Mutex;
  llvm::MutableArrayRef<char> Free;
};

class CellReader {
public:
  /// \p Addresses are those of the kernel's variables.
  CellReader(const KernelInfo &Kernel, llvm::ArrayRef<uint64_t> Addresses);

  /// Whether the kernel has cells, and they cannot be read before prepare().
  bool needsPreparing() const { return !Spans.empty() && !Prepared; }
  void prepare(PinnedPool &Pool);

  /// Does nothing, and returns false, while a reading is under way.
  bool start(const Launch &L);
  bool isReading() const { return Reading; }
  /// The cells that could be read, once that is done. The context must be
  /// current.
  std::optional<std::vector<MemoryFact>> collect(bool Wait = false);

private:
  /// The cells of one variable or pointer.
  struct Span {
    Location Root;
    uint64_t Variable; ///< Its address.
    uint32_t Begin, End;
    size_t Place; ///< In Buffer.
    bool Read = false;
  };
  const KernelInfo &Kernel;
  std::vector<Span> Spans;
  char *Buffer = nullptr;
  CUevent Done = nullptr;
  bool Prepared = false, Reading = false;
};

} // namespace jitspec

#endif
