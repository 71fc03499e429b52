#include "Measurer.h"

namespace jitspec {

void Measurer::end(const Tuner::Step &Step, std::optional<Stopwatch> Watch,
                   bool Ran) {
  assert(Step.Timed);
  if (Watch && Ran) {
    Running.emplace_back(Step, *Watch);
    return;
  }
  if (Watch)
    Pool.giveBack(*Watch);
  Policy.report(Step, std::nullopt);
}

void Measurer::collect() {
  for (; isWaiting() && !Running.front().second.isRunning();
       Running.pop_front()) {
    auto [Step, Watch] = Running.front();
    Policy.report(Step, Watch.microseconds());
    Pool.giveBack(Watch);
  }
}

void Measurer::discard() {
  for (; isWaiting(); Running.pop_front())
    Pool.giveBack(Running.front().second);
}

} // namespace jitspec
