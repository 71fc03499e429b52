// Reads a kernel's cells now and then. That gives the tuner their values, and
// shows when the variants of a route have come to take their slow branch.
// Nothing rests on a reading being current, as the variants test the memory
// themselves.

#ifndef JITSPEC_LAUNCH_MEMORYMONITOR_H
#define JITSPEC_LAUNCH_MEMORYMONITOR_H

#include "CellReader.h"
#include "RouteTable.h"
#include "Tuner.h"

namespace jitspec {

class MemoryMonitor {
public:
  MemoryMonitor(const KernelInfo &Kernel, llvm::ArrayRef<uint64_t> Addresses,
                Tuner &Policy, RouteTable &Routes)
      : Reader(Kernel, Addresses), Policy(Policy), Routes(Routes) {}

  /// Whether some shape that may run a variant has a fact about memory.
  bool isNeeded() const { return Needed.load(std::memory_order_relaxed); }
  /// A shape has come, or has been declined.
  void reconsider();

  /// Counts a launch, and says whether to read before it. Takes no lock.
  bool isDue() {
    return isNeeded() && Countdown.fetch_sub(1, std::memory_order_relaxed) <= 0;
  }
  /// Queues a reading before \p L, if one is due or \p Anyway.
  void read(const Launch &L, bool Anyway);

  /// Takes in a reading that is done. Tells \p Suspends of each route that it
  /// newly contradicts, and where. Returns whether it has abandoned a shape.
  bool collect(llvm::function_ref<void(size_t, const Location &)> Suspends,
               bool Wait = false);

  CellReader Reader;

private:
  struct Tally {
    unsigned Readings = 0, Changes = 0;
  };
  Tuner &Policy;
  RouteTable &Routes;
  std::vector<Tally> Tallies; ///< By shape.
  std::vector<size_t>
      Concerned; ///< The shapes that fit the launch that is read.
  int64_t Gap = 1;
  std::atomic<bool> Needed = false;
  std::atomic<int64_t> Countdown = 0;
};

} // namespace jitspec

#endif
