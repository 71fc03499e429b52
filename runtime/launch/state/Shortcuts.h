// Between two launches the driver pushes everything else out of the processor's
// caches, so each look-up costs a program that does little but launch a
// percent. A kernel that runs no variant, and is short enough to feel that,
// therefore gets batches of launches that go straight to cudart, before even
// their context is known. So does a short graph between two visits.
//
// That is right in any context if all GPUs are alike and nothing is replaced.
// Nor need the LoadGate see them: they end by themselves, and soon.

#ifndef JITSPEC_LAUNCH_SHORTCUTS_H
#define JITSPEC_LAUNCH_SHORTCUTS_H

#include "HookABI.h"
#include "WaitFilter.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include <array>
#include <functional>
#include <utility>

namespace jitspec {

/// Those of one thread.
class Shortcuts {
public:
  struct Key {
    const Cudart *Runtime = nullptr;
    const void *Handle = nullptr;
    bool OnLegacyStream = false; ///< For the sake of Neighbours.
    /// The logarithm of its threads, as a larger launch may be worth a variant.
    uint8_t Magnitude = 0;

    bool operator==(const Key &) const = default;
  };

  ~Shortcuts() { close(); }

  bool take(const Key &Wanted) {
    for (Entry &E : entriesFor(Wanted))
      if (E.Left && E.For == Wanted) {
        --E.Left;
        Waits.noteShortcut();
        return true;
      }
    return false;
  }
  WaitFilter &waits() { return Waits; }

  bool hasRoom(const Key &Wanted) { return findRoom(Wanted); }
  /// After hasRoom(). The caller has counted the \p Launches. \p TakeBack gets
  /// those that are not made.
  void open(const Key &For, uint32_t Launches,
            std::function<void(uint64_t)> TakeBack) {
    Entry *Free = findRoom(For);
    *Free = {For, Launches};
    TakeBacks[Free - Entries.data()] = std::move(TakeBack);
  }
  void close() {
    for (auto [E, Slot] : llvm::zip_equal(Entries, TakeBacks)) {
      auto TakeBack = std::exchange(Slot, nullptr);
      if (uint32_t Left = std::exchange(E.Left, 0))
        TakeBack(Left);
    }
  }

private:
  struct Entry {
    Key For;
    uint32_t Left = 0;
  };
  /// With one place for a key, an application's hundred kernels would often
  /// keep each other out. Two fill a line of the cache.
  static constexpr size_t Ways = 2, Size = 512;

  llvm::MutableArrayRef<Entry> entriesFor(const Key &K) {
    // DenseMap's hashes are too weak for stubs at regular distances.
    size_t Hash =
        llvm::hash_value(reinterpret_cast<uintptr_t>(K.Handle) + K.Magnitude);
    return {&Entries[Ways * Hash % Size], Ways};
  }
  Entry *findRoom(const Key &K) {
    for (Entry &E : entriesFor(K))
      if (!E.Left)
        return &E;
    return nullptr;
  }

  WaitFilter Waits;
  alignas(64) std::array<Entry, Size> Entries;
  std::array<std::function<void(uint64_t)>, Size> TakeBacks;
};

} // namespace jitspec

#endif
