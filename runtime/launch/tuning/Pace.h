// Lets a number of launches run some code without asking the tuner, and counts
// them. Only pass() and passAhead() may be called without the lock of its
// owner.

#ifndef JITSPEC_LAUNCH_PACE_H
#define JITSPEC_LAUNCH_PACE_H

#include "Ledger.h"
#include "Lookout.h"
#include <atomic>

namespace jitspec {

class Variant;

class Pace {
public:
  /// A variant, or null for the generic kernel. Nothing if the launch must ask.
  std::optional<Variant *> pass() {
    if (double Longest = Pause.load(std::memory_order_relaxed); Longest > 0) {
      double Now = steadyNow(), Before = Last.load(std::memory_order_relaxed);
      Last.store(Now, std::memory_order_relaxed);
      if (Now - Before > Longest && Now > NotBefore) {
        Alarmed = true;
        return std::nullopt;
      }
    }
    if (Left.fetch_sub(1, std::memory_order_acquire) <= 0)
      return std::nullopt;
    return Code.load(std::memory_order_acquire);
  }

  /// Counts launches before they come: half of those that are left, but within
  /// those bounds if there are so many. Returns how many, which may be none.
  uint32_t passAhead(uint32_t Fewest, uint32_t Most) {
    int64_t Before = Left.load(std::memory_order_relaxed);
    int64_t Launches =
        std::min(std::clamp<int64_t>(Before / 2, Fewest, Most), Before);
    return Launches > 0 && !Code.load(std::memory_order_relaxed) &&
                   Left.compare_exchange_weak(Before, Before - Launches)
               ? Launches
               : 0;
  }

  /// Returns how many launches have passed, and lets no more.
  uint64_t stop() {
    return std::exchange(Granted, 0) - std::max<int64_t>(Left.exchange(0), 0);
  }
  bool takeAlarm() { return Alarmed.exchange(false); }
  /// After stop().
  void grant(Variant *Chosen, uint64_t Launches,
             std::optional<Lookout::Alarm> Alarm = std::nullopt) {
    Code = Chosen;
    Pause = Alarm ? Alarm->Pause : 0;
    if (Alarm) {
      NotBefore = Alarm->NotBefore;
      Last = steadyNow();
    }
    Left = Granted = static_cast<int64_t>(Launches);
  }

private:
  std::atomic<int64_t> Left = 0;
  std::atomic<Variant *> Code = nullptr;
  std::atomic<double> Pause = 0, NotBefore = 0, Last = 0;
  std::atomic<bool> Alarmed = false;
  int64_t Granted = 0;
};

} // namespace jitspec

#endif
