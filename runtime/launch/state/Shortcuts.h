// Between two launches the driver pushes everything else out of the processor's
// caches, so each look-up costs a program that does little but launch a
// percent. A short kernel with nothing to gain therefore gets batches of
// launches that go straight to cudart, before even their context is known. So
// does a short graph between two visits.
//
// That is right in any context if all GPUs are alike and nothing is replaced.
// Nor need the LoadGate see them: they end by themselves, and soon.

#ifndef JITSPEC_LAUNCH_SHORTCUTS_H
#define JITSPEC_LAUNCH_SHORTCUTS_H

#include "HookABI.h"
#include "llvm/ADT/DenseMapInfo.h"
#include <array>
#include <functional>
#include <utility>

namespace jitspec {

/// Those of one thread.
class Shortcuts {
public:
  /// Launches on the legacy stream are told apart for the sake of Neighbours.
  struct Key {
    const Cudart *Runtime = nullptr;
    const void *Handle = nullptr;
    bool OnLegacyStream = false;

    bool operator==(const Key &) const = default;
  };

  ~Shortcuts() { close(); }

  bool take(const Key &Wanted) {
    Entry &E = entryFor(Wanted);
    if (!E.Left || E.For != Wanted)
      return false;
    --E.Left;
    return true;
  }

  bool hasRoom(const Key &Wanted) { return !entryFor(Wanted).Left; }
  /// The caller has counted the \p Launches. \p TakeBack gets those that are
  /// not made.
  void open(const Key &For, uint32_t Launches,
            std::function<void(uint64_t)> TakeBack) {
    entryFor(For) = {For, Launches, std::move(TakeBack)};
  }
  void close() {
    for (Entry &E : Entries)
      if (Entry Old = std::exchange(E, {}); Old.Left)
        Old.TakeBack(Old.Left);
  }

private:
  struct Entry {
    Key For;
    uint32_t Left = 0;
    std::function<void(uint64_t)> TakeBack;
  };

  Entry &entryFor(const Key &K) {
    return Entries[llvm::DenseMapInfo<const void *>::getHashValue(K.Handle) %
                   Entries.size()];
  }

  std::array<Entry, 128> Entries;
};

} // namespace jitspec

#endif
