#include "Heat.h"
#include "Lookout.h"
#include <cmath>

using namespace llvm;

namespace jitspec {

/// Other kernels wait while a graph is timed for one of them.
static constexpr size_t MostOfGraph = 16;
/// Timings of each trial: in any run-off, and over the heats of a noisy shape.
static constexpr size_t MostOfAll = 120, EnoughOfNoisy = 64;
/// From this time on, a variant that may be slow gets half the blind tries.
static constexpr double DearTime = 200;

Heat::Heat(const Shape &S, std::vector<uint32_t> Entrants, bool KeepTimes,
           const void *Graph, bool Precise)
    : Entrants(std::move(Entrants)), Graph(Graph), Bounds(sampleBounds(S)) {
  Field.Typical = S.Typical;
  Field.Rare = S.Rare;
  Field.Precise = Precise;
  if (Graph)
    Bounds.Most = std::min(Bounds.Most, MostOfGraph);
  MostInRunOff = Graph || S.Rare ? 0 : std::min(8 * Bounds.Most, MostOfAll);
  // A replay is the same launch each time, and a graph is mostly other work.
  if (Bounds.areDear() && !Precise && !Graph)
    Field.Spread = spreadOf(S.Trials).value_or(S.Spread);
  for (uint32_t Trial : this->Entrants) {
    if (Trial == S.best())
      Field.Leader = Field.Trials.size();
    Field.Trials.push_back(S.Trials[Trial]);
    if (!KeepTimes)
      Field.Trials.back().Times.clear();
    // A first launch is slow, but long or rare ones are too dear to go untimed.
    Lanes.push_back({.Warm = Bounds.areDear()});
    // Else every later heat, and the saving, would rest on a few noisy times.
    size_t Kept = Field.Trials.back().Times.size();
    if (isNoisy() && (!Trial || Trial == S.best()) && Kept < EnoughOfNoisy)
      Lanes.back().Earlier = Kept;
  }
  judge();
}

void Heat::judge(bool Last) {
  if (Bounds.areDear())
    Field.Spread = spreadOf(Field.Trials).value_or(Field.Spread);
  jitspec::judge(Field, {Bounds.Least, Bounds.Enough,
                         Last ? Bounds.Enough : mostTimings()});
  // The leader has been certain before, so it need not be again.
  if (Field.Winner == 0U && !beginRunOff(Last) && isAhead(Field, Field.Leader))
    Field.Winner = Field.Leader;
}

/// Noise must not cost a variant its only chance. So where the generic kernel
/// would win for want of certainty, it has a run-off with the fastest.
bool Heat::beginRunOff(bool Last) {
  uint32_t Close = contender(Field);
  if (!Close || Close == Field.Leader)
    return false;
  size_t Own = Field.Trials[Close].Times.size();
  size_t Timings = std::min(Field.Trials[0].Times.size(), Own);
  // A program that gives few timings must not need many more runs.
  if (Timings >= MostInRunOff || (Last && Own >= 2 * Lanes[Close].Reported))
    return false;
  Field.Winner.reset();
  RunOff = std::min(2 * Timings, MostInRunOff);
  for (auto [Number, T] : enumerate(Field.Trials))
    if (Number && Number != Close && Number != Field.Leader && !T.Dropped)
      T.Dropped = {DropReason::Slower};
  return true;
}

std::optional<Heat::Choice> Heat::next(Dice &Random, bool MayRisk) {
  assert(!Field.Winner);
  std::optional<double> Generic = timeOf(0);
  auto IsProven = [&](const Trial &T) {
    return &T == &Field.Trials.front() ||
           (Generic && !T.Times.empty() && *min_element(T.Times) <= *Generic);
  };
  // While one waits for funds, timing the others would only use those up.
  size_t Most = mostTimings();
  for (const Trial &T : Field.Trials)
    if (!MayRisk && !T.Dropped && !IsProven(T))
      Most = std::min(Most, std::max(T.Times.size(), Bounds.Least));

  std::optional<size_t> Chosen;
  std::pair<size_t, uint64_t> Lowest;
  for (auto [Number, T, L] : enumerate(Field.Trials, Lanes)) {
    size_t Samples = T.Times.size() - L.Earlier + L.InFlight;
    // A program that never waits gives no feedback, so bound the blind tries.
    if (T.Dropped || Samples >= Most || L.InFlight >= 2 * Bounds.Least)
      continue;
    if (!IsProven(T) &&
        (!MayRisk || (L.InFlight >= Bounds.Least && Field.Typical >= DearTime)))
      continue;
    // With few launches in a run, time some trials well rather than warm up
    // all.
    std::pair Rank(Samples + (L.Warm ? 0 : 3),
                   Samples ? Random.roll() : Number);
    if (!Chosen || Rank < Lowest) {
      Chosen = Number;
      Lowest = Rank;
    }
  }
  if (!Chosen)
    return std::nullopt;
  bool Timed = std::exchange(Lanes[*Chosen].Warm, true);
  Lanes[*Chosen].InFlight += Timed;
  return Choice{Entrants[*Chosen], Timed};
}

void Heat::report(uint32_t Trial, std::optional<double> Microseconds) {
  size_t Number = laneOf(Trial);
  assert(Lanes[Number].InFlight > 0 && "no timing of this trial is owed");
  --Lanes[Number].InFlight;
  if (!Microseconds)
    return;
  ++Lanes[Number].Reported;
  Field.Trials[Number].Times.push_back(std::round(*Microseconds * 32) / 32);
  judge();
}

void Heat::drop(uint32_t Trial, Drop Why) {
  if (!is_contained(Entrants, Trial))
    return;
  Field.Trials[laneOf(Trial)].Dropped = std::move(Why);
  judge();
}

void Heat::restart() {
  RunOff = 0;
  for (Lane &L : Lanes)
    L.Earlier = 0;
  for (Trial &T : Field.Trials) {
    T.Times.clear();
    if (T.Dropped && T.Dropped->Why == DropReason::Slower)
      T.Dropped.reset();
  }
}

std::optional<uint32_t> Heat::winner() const {
  return Field.Winner ? std::optional(Entrants[*Field.Winner]) : std::nullopt;
}

std::optional<double> Heat::timeOf(uint32_t Trial) const {
  ArrayRef<double> Times = Field.Trials[laneOf(Trial)].Times;
  return Times.empty() ? std::nullopt : std::optional(estimate(Times).Time);
}

/// If the launches' work has changed since earlier heats, their times would
/// mislead the search, which compares them with this one's. The best trial is
/// the measure, as the GPU's clock alone can change the generic kernel's time.
static void keepInProportion(Shape &S, double Best) {
  if (S.Trials[S.best()].Times.empty())
    return;
  double Before = estimate(S.Trials[S.best()].Times).Time;
  if (Lookout::departs(Best, Before))
    for (Trial &T : S.Trials)
      for (double &Time : T.Times)
        Time *= Best / Before;
}

void Heat::writeTo(Shape &S) const {
  // Of a graph's times only the differences say something about the kernel.
  std::optional<double> Generic = timeOf(0);
  if (Graph && (!Generic || !Field.Winner))
    return;
  if (std::optional<double> Best = timeOf(S.best()); Best && !Graph)
    keepInProportion(S, *Best);
  double Rest = Graph ? *Generic - Field.Typical : 0;
  for (auto [Number, Index, Own] : enumerate(Entrants, Field.Trials)) {
    Trial &T = S.Trials[Index];
    if (!Own.Times.empty())
      T.Times.clear();
    for (double Time : Own.Times)
      T.Times.push_back(std::max(Time - Rest, 1.0));
    bool Lost = Field.Winner ? Number && Number != *Field.Winner
                             : Own.Dropped && Index != S.best();
    if (Lost && !T.Dropped)
      T.Dropped = {DropReason::Slower};
  }
}

} // namespace jitspec
