#include "Lookout.h"
#include "Ledger.h"

namespace jitspec {

static constexpr double Tolerance = 0.3;
/// Of what the winner saves, or of a tenth of its time if that is more.
static constexpr double ShareForProbes = 0.01;
static constexpr double ShortestPeriod = 32, LongestPeriod = 4096;
static constexpr uint64_t ProbesBeforeRematch = 64;
static constexpr double ShortestWait = 1'000;

static double slack(double Time) {
  return Time * Tolerance + Ledger::TimingCost;
}

void Lookout::expect(double Time, double Saving) {
  Lowest = Time - slack(Time);
  Highest = Time + slack(Time);
  double Funds = ShareForProbes * std::max({Saving, Time / 10, 1.0});
  Period = static_cast<uint64_t>(
      std::clamp(Ledger::TimingCost / Funds, ShortestPeriod, LongestPeriod));
  ProbeAt = Launches + Period;
  RematchAt = Launches + ProbesBeforeRematch * Period;
  Departures = 0;
}

void Lookout::uphold() {
  if (Departures) {
    Lowest = std::min(Lowest, Last - slack(Last));
    Highest = std::max(Highest, Last + slack(Last));
  }
  ProbeAt = Launches + Period;
  RematchAt = std::max(RematchAt, 2 * Launches);
  Departures = 0;
}

bool Lookout::probes(double Now) {
  ProbedAt = ProbedAt.value_or(Now);
  if (Probing || (gap() && Now < Deadline.value_or(INFINITY)))
    return false;
  if (!Departures)
    Deadline = Now + std::max(2 * (Now - *ProbedAt), ShortestWait);
  ProbedAt = Now;
  ProbeAt = Launches + Period;
  return Probing = true;
}

void Lookout::report(std::optional<double> Time) {
  Probing = false;
  if (!Time)
    return;
  Last = *Time;
  Departures = Last < Lowest || Last > Highest ? Departures + 1 : 0;
  if (Departures)
    ProbeAt = Launches;
}

} // namespace jitspec
