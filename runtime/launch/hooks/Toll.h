// What the hooks cost depends on how much of them the processor's caches have
// kept. So a few launches are timed, and each stands for those in between.

#ifndef JITSPEC_LAUNCH_TOLL_H
#define JITSPEC_LAUNCH_TOLL_H

#include "Ledger.h"
#include "ThreadState.h"

namespace jitspec {

/// Made where a launch enters the hooks.
class Toll {
public:
  Toll() : Start(++Launches % Period ? 0 : steadyNow()) {}

  /// The launch goes to \p Record next.
  void pay(Ledger &Books, const StreamRecord &Record) const {
    if (Start <= 0)
      return;
    double Time = Period * std::min(steadyNow() - Start, Longest);
    Books.spend(Cost::Hooks,
                ThreadState::backlog(Record) ? Time * Books.hostShare() : Time);
  }

private:
  /// A prime, so as not to fall into step with the program's loops.
  static constexpr uint32_t Period = 127;
  /// Any more is the time of something else, such as a kernel's first use.
  static constexpr double Longest = 2;

  [[gnu::tls_model(
      "initial-exec")]] static inline thread_local uint32_t Launches;
  const double Start;
};

} // namespace jitspec

#endif
