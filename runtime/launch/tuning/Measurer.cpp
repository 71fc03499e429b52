#include "Measurer.h"

namespace jitspec {

void Measurer::end(const Tuner::Step &Step, std::optional<Stopwatch> Watch,
                   uint64_t Launches) {
  assert(Step.Timed);
  if (Watch && Launches) {
    Policy.Part.Books.spend(Cost::Events, Ledger::TimingCost);
    Running.push_back({Step, *Watch, Launches});
    return;
  }
  if (Watch)
    Pool.giveBack(*Watch);
  Policy.report(Step, std::nullopt);
}

void Measurer::collect() {
  for (; !Running.empty() && !Running.front().Watch.isRunning();
       Running.pop_front()) {
    auto [Step, Watch, Launches] = Running.front();
    std::optional<double> Time = Watch.microseconds();
    if (Time)
      *Time /= static_cast<double>(Launches);
    Policy.report(Step, Time);
    Pool.giveBack(Watch);
  }
}

Need Measurer::need() const {
  Need Most = Need::Nothing;
  // A probe is read at the next launch.
  for (const Timing &T : Running)
    if (T.Step.Heat || (!T.Step.Shape && Policy.lacksTimes()))
      Most = Need::Time;
    else if (!T.Step.Shape)
      Most = std::max(Most, Need::Later);
  return Most;
}

void Measurer::discard() {
  for (; !Running.empty(); Running.pop_front())
    Pool.giveBack(Running.front().Watch);
}

} // namespace jitspec
