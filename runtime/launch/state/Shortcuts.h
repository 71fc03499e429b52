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
#include "llvm/ADT/DenseMapInfo.h"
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
    Entry &E = entryFor(Wanted);
    if (!E.Left || E.For != Wanted)
      return false;
    --E.Left;
    Waits.noteShortcut();
    return true;
  }
  WaitFilter &waits() { return Waits; }

  bool hasRoom(const Key &Wanted) { return !entryFor(Wanted).Left; }
  /// The caller has counted the \p Launches. \p TakeBack gets those that are
  /// not made.
  void open(const Key &For, uint32_t Launches,
            std::function<void(uint64_t)> TakeBack) {
    entryFor(For) = {std::move(TakeBack), For, Launches};
  }
  void close() {
    for (Entry &E : Entries)
      if (Entry Old = std::exchange(E, {}); Old.Left)
        Old.TakeBack(Old.Left);
  }

private:
  struct Entry {
    std::function<void(uint64_t)> TakeBack;
    Key For;
    uint32_t Left = 0;
  };

  Entry &entryFor(const Key &K) {
    unsigned Hash = llvm::DenseMapInfo<const void *>::getHashValue(K.Handle);
    return Entries[(Hash + 37 * K.Magnitude) % Entries.size()];
  }

  WaitFilter Waits;
  std::array<Entry, 256> Entries;
};

} // namespace jitspec

#endif
