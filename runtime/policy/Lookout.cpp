#include "Lookout.h"
#include "Ledger.h"
#include <cmath>

namespace jitspec {

static constexpr double Tolerance = 0.3;
/// Of what the winner saves, or of a tenth of its time if that is more.
static constexpr double ShareForProbes = 0.01;
static constexpr double ShortestPeriod = 32, LongestPeriod = 4'096;
static constexpr uint64_t ProbesBeforeRematch = 64;
/// Of the elapsed time, for all kernels together.
static constexpr double ShareForAlarms = 0.001;
static constexpr double ProbeCost = Ledger::TimingCost + 2 * Ledger::AskingCost;

static double slack(double Time) {
  return Time * Tolerance + Ledger::TimingCost;
}

bool Lookout::departs(double Time, double Usual) {
  return std::abs(Time - Usual) > slack(Usual);
}

void Lookout::expect(double Time, double Saving) {
  Lowest = Time - slack(Time);
  Highest = Time + slack(Time);
  double Funds = ShareForProbes * std::max({Saving, Time / 10, 1.0});
  // Odd, so that probes meet a zigzag in both of its directions.
  Period = 1 | static_cast<uint64_t>(std::clamp(ProbeCost / Funds,
                                                ShortestPeriod, LongestPeriod));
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

bool Lookout::probes(double Now, double Share) {
  if (std::exchange(Alarmed, false))
    AlarmAt = Now + ProbeCost / (ShareForAlarms * std::max(Share, 0.001));
  else if (gap())
    return false;
  if (Probing)
    return false;
  ProbeAt = Launches + Period;
  return Probing = true;
}

void Lookout::scatter(double Time, Dice &Random) {
  auto Affordable = static_cast<uint64_t>(ProbeCost / ShareForAlarms / Time);
  ProbeAt =
      Launches + 1 + Random.roll() % (2 * std::min(Period, Affordable) + 1);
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
