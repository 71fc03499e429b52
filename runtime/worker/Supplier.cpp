#include "Supplier.h"
#include "Errors.h"
#include "Heartbeat.h"
#include "llvm/ADT/ScopeExit.h"
#include <deque>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

/// Several beats may be late before a waiter takes over.
constexpr int BeatsPerPatience = 8;

/// Polls \p Done, eagerly at first.
static void waitUntil(function_ref<bool()> Done) {
  for (auto Pause = 1ms; !Done();
       Pause = std::min(Pause + Pause / 2 + 1ms, 50ms))
    std::this_thread::sleep_for(Pause);
}

Supplier::Supplier(const Settings &Config, bool Background,
                   const Cache::WarningHandler &Warn)
    : Config(Config), Background(Background), Warn(Warn),
      Patience(std::chrono::seconds(std::max(Config.LockTimeout, 1U))),
      Store(Config, Warn), Remote(Config, Store.writableFolder(), Warn) {}

Expected<Supply> Supplier::supply(const std::string &Key, Maker Make) {
  std::optional<Entry> Found;
  auto IsCached = [&] { return (Found = Store.findEntry(Key)).has_value(); };
  if (IsCached())
    return Supply{std::move(*Found), Origin::Cache};

  Lease Turn(Store.writableFolder(), "entry " + Key, Patience);
  waitUntil([&] { return IsCached() || Turn.tryAcquire(); });
  // The last holder may have finished between those two.
  Store.writableFolder().refresh({RecordKind::Entry, Key});
  if (Found || IsCached())
    return Supply{std::move(*Found), Origin::Cache};
  Heartbeat Alive(Patience / BeatsPerPatience, [&] { Turn.renew(); });
  return fetchOrMake(Key, Make);
}

Expected<Supply> Supplier::fetchOrMake(const std::string &Key, Maker Make) {
  std::optional<Entry> Found;
  auto IsRemote = [&] { return (Found = Remote.fetch(Key)).has_value(); };
  bool Claimed = false;
  // A claim that outlasts any compile is not one of ours.
  auto Deadline = Lease::Clock::now() + Patience +
                  std::chrono::seconds(Config.CompileTimeout);
  waitUntil([&] {
    if (IsRemote() || Config.NoCompile)
      return true;
    Claimed = Remote.tryClaim(Key);
    return Claimed || Lease::Clock::now() > Deadline;
  });
  scope_exit Release([&] {
    if (Claimed)
      Remote.releaseClaim(Key);
  });
  if (Found || (Claimed && IsRemote())) {
    keep(*Found);
    return Supply{std::move(*Found), Origin::Remote};
  }
  if (Config.NoCompile)
    return makeError(NotCached);

  Heartbeat Alive(Patience / BeatsPerPatience, [&] { Remote.renewClaim(Key); });
  Expected<Entry> Made = makeInSlot(Make);
  if (!Made)
    return Made.takeError();
  keep(*Made);
  Remote.publish(*Made);
  return Supply{std::move(*Made), Origin::Compiled};
}

Expected<Entry> Supplier::makeInSlot(Maker Make) {
  // The processors of the machine, since each rank may be pinned to one.
  long Count =
      Config.MaxCompiles ? Config.MaxCompiles : sysconf(_SC_NPROCESSORS_ONLN);
  // Half of the slots are kept for compiles that a launch waits for.
  if (Background)
    Count /= 2;
  std::string Stem = "slot " + machineName();
  std::deque<Lease> Slots;
  Lease *Mine = nullptr;
  waitUntil([&] {
    for (size_t I = 0; !Mine && I < size_t(std::max(Count, 1L)); ++I) {
      if (I == Slots.size())
        Slots.emplace_back(Store.writableFolder(), Stem + std::to_string(I),
                           Patience);
      if (Slots[I].tryAcquire())
        Mine = &Slots[I];
    }
    return Mine != nullptr;
  });
  Heartbeat Alive(Patience / BeatsPerPatience, [&] { Mine->renew(); });

  Lease::Clock::time_point Start = Lease::Clock::now();
  Expected<Entry> Made = Make();
  if (Made)
    Made->Summary.CompileMicroseconds = (Lease::Clock::now() - Start) / 1us;
  return Made;
}

void Supplier::keep(const Entry &E) {
  // Without the name of the entry, so that one cause gives one warning.
  handleAllErrors(Store.store(E), [&](const ErrorInfoBase &Failure) {
    std::string Text = Failure.message();
    if (StringRef(Text).contains(E.Summary.Key))
      Text = "cannot write to the cache folder '" +
             Store.writableFolder().root() +
             "': " + Failure.convertToErrorCode().message();
    Warn(Text);
  });
}

} // namespace jitspec
