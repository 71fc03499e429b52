#include "Search.h"
#include "Race.h"
#include <cmath>

using namespace llvm;

namespace jitspec {

// A first launch is slow, but long or rare ones are too dear to spend untimed.
Search::Search(const Shape &S)
    : InFlight(S.Trials.size()),
      Warm(S.Trials.size(), sampleBounds(S).Least <= 2) {}

Search::Choice Search::next(const Shape &S, Dice &Random) {
  assert(!S.Winner && S.Trials.size() == InFlight.size());
  SampleBounds Bounds = sampleBounds(S);
  std::optional<uint32_t> Chosen;
  std::pair<size_t, uint64_t> Lowest;
  for (auto [Number, T] : enumerate(S.Trials)) {
    size_t Samples = T.Times.size() + InFlight[Number];
    // A program that never waits gives no feedback, so bound the blind tries.
    if (T.Dropped || Samples >= Bounds.Most ||
        InFlight[Number] >= 2 * Bounds.Least)
      continue;
    // With few launches in a run, time some trials well rather than warm up
    // all.
    std::pair Rank(Samples + (Warm[Number] ? 0 : 3),
                   Samples ? Random.roll() : Number);
    if (!Chosen || Rank < Lowest) {
      Chosen = Number;
      Lowest = Rank;
    }
  }
  if (!Chosen)
    return {leader(S), false};
  if (!Warm[*Chosen]) {
    Warm[*Chosen] = true;
    return {*Chosen, false};
  }
  ++InFlight[*Chosen];
  return {*Chosen, true};
}

void Search::report(Shape &S, uint32_t Trial,
                    std::optional<double> Microseconds) {
  assert(InFlight[Trial] > 0 && "no timing of this trial is owed");
  --InFlight[Trial];
  if (!Microseconds || S.Winner)
    return;
  S.Trials[Trial].Times.push_back(std::round(*Microseconds * 32) / 32);
  judge(S);
}

void Search::drop(Shape &S, uint32_t Trial, Drop Why) {
  assert(Trial > 0 && "the generic kernel never leaves a race");
  bool MayPass = !isFinal(Why.Why);
  S.Trials[Trial].Dropped = std::move(Why);
  if (S.Winner == Trial)
    S.Winner = 0;
  else if (!S.Winner)
    judge(S);
  Failed |= S.Winner == 0U && MayPass;
}

} // namespace jitspec
