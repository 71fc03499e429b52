#include "Race.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;

namespace jitspec {

/// Gains below this are not worth a variant, however certain.
static constexpr double SmallestGain = 0.015;
/// Events also time a part of the launch, which differs by less than this many
/// microseconds between two kernels that do the same.
static constexpr double LaunchJitter = 0.75, QueuedJitter = 0.1;
/// The resolution of an event, in microseconds.
static constexpr double Resolution = 0.032;

namespace {
struct Moments {
  double Count, Mean; ///< Of the times that are kept.
  double Squares = 0; ///< Of the distances from that mean.
};
} // namespace

static Moments momentsOf(ArrayRef<double> Times) {
  assert(!Times.empty());
  SmallVector<double, 32> Kept(Times);
  // Noise only adds time, and a first launch is always slow.
  size_t Slowest = Times.size() > 1 ? (Times.size() + 4) / 5 : 0;
  std::ranges::nth_element(Kept, Kept.end() - Slowest - 1);
  Kept.pop_back_n(Slowest);
  auto Count = static_cast<double>(Kept.size());
  Moments M{Count, sum_of(Kept) / Count};
  // The samples left out still count as spread, at the largest value kept.
  for (double Time : Times)
    M.Squares += std::pow(std::min(Time, Kept.back()) - M.Mean, 2);
  return M;
}

/// Few samples often understate their own spread.
static double errorOfMean(double Deviation, double Count) {
  return Deviation / std::sqrt(Count) * (1 + 2 / Count);
}

Estimate estimate(ArrayRef<double> Times) {
  auto [Count, Mean, Squares] = momentsOf(Times);
  if (Times.size() < 3) {
    double Spread = std::abs(Times.front() - Times.back());
    return {Mean,
            std::max(Spread / 2, Mean * (Times.size() < 2 ? 0.04 : 0.005))};
  }
  double Error = errorOfMean(std::sqrt(Squares / (Count - 1)), Count);
  return {Mean, std::max(Error, Resolution)};
}

std::optional<double> spreadOf(ArrayRef<Trial> Trials, size_t Fewest) {
  double Squares = 0, Freedom = 0;
  for (const Trial &T : Trials)
    if (!T.Times.empty()) {
      Moments M = momentsOf(T.Times);
      Squares += M.Squares / std::max(M.Mean * M.Mean, 1.0);
      Freedom += M.Count - 1;
    }
  if (Freedom < static_cast<double>(Fewest))
    return std::nullopt;
  return std::sqrt(Squares / Freedom);
}

/// A few times may agree by chance, where those of others have not.
static Estimate estimate(const Shape &S, const Trial &T) {
  Estimate Own = estimate(T.Times);
  auto Count = static_cast<double>(T.Times.size());
  Own.Error = std::max(Own.Error, errorOfMean(S.Spread * Own.Time, Count));
  return Own;
}

SampleBounds sampleBounds(const Shape &S) {
  if (S.Typical >= 10'000 || S.Rare)
    return {2, 3, 3};
  if (S.Typical >= 1'000)
    return {2, 4, 8};
  // Only noisy races take that many: events on an idle stream also time the
  // host, and launches may differ in size.
  return {5, 6, S.Typical < 300 ? 150U : 30U};
}

/// By how much \p A is faster than \p B beyond the noise; negative if it is
/// not.
static double certainLead(const Estimate &A, const Estimate &B) {
  return B.Time - A.Time - 2.5 * std::hypot(A.Error, B.Error);
}

/// Erratic times must not save a trial whose very best time is too slow.
static bool isBeaten(const Shape &S, const Trial &T, const Estimate &Pace,
                     SampleBounds Bounds) {
  return !T.Times.empty() &&
         (certainLead(Pace, estimate(S, T)) > 0 ||
          (T.Times.size() >= Bounds.Least &&
           certainLead(Pace, {*min_element(T.Times), Pace.Error}) > 0));
}

static bool isRunning(const Trial &T) { return !T.Dropped; }

static uint32_t fastest(const Shape &S) {
  uint32_t Best = 0;
  double BestTime = INFINITY;
  for (auto [Index, T] : enumerate(S.Trials))
    if (isRunning(T) && !T.Times.empty())
      if (double Time = estimate(T.Times).Time; Time < BestTime) {
        Best = Index;
        BestTime = Time;
      }
  return Best;
}

double smallestGain(const Shape &S, double Time) {
  // The time of a whole graph is no measure of one of its kernels.
  return std::max(SmallestGain * std::min(Time, 2 * S.Typical),
                  S.Precise ? QueuedJitter : LaunchJitter);
}

/// A search that followed every slight lead would take longer, and end with a
/// recipe that is slow to compile.
static bool keepsLead(const Shape &S) {
  const Trial &Holder = S.Trials[S.Leader];
  if (!S.Leader || !isRunning(Holder) || Holder.Times.empty())
    return false;
  double Best = estimate(S.Trials[fastest(S)].Times).Time;
  return estimate(Holder.Times).Time < Best + smallestGain(S, Best) / 2;
}

/// The variant to compare with the generic kernel, or 0 if none can be.
static uint32_t foremost(const Shape &S) {
  if (S.Trials[0].Times.empty())
    return 0;
  return keepsLead(S) ? S.Leader : fastest(S);
}

/// The trial that would win if the race ended now.
static uint32_t leader(const Shape &S) {
  uint32_t Best = foremost(S);
  if (!Best)
    return 0;
  Estimate Generic = estimate(S.Trials[0].Times);
  Estimate Variant = estimate(S, S.Trials[Best]);
  bool Beaten = isBeaten(S, S.Trials[0], Variant, sampleBounds(S)) &&
                Variant.Time < Generic.Time - smallestGain(S, Generic.Time);
  return Beaten ? Best : 0;
}

void judge(Shape &S, SampleBounds Bounds) {
  assert(!S.Winner && "the race is over");
  if (none_of(drop_begin(S.Trials), isRunning)) {
    S.Winner = 0;
    return;
  }
  const Trial &Best = S.Trials[fastest(S)];
  if (Best.Times.empty())
    return;
  Estimate Pace = estimate(S, Best);

  bool Open = false, Challenged = false;
  for (auto [Index, T] : enumerate(S.Trials)) {
    if (!isRunning(T))
      continue;
    size_t Samples = T.Times.size();
    Estimate Own = Samples ? estimate(S, T) : Estimate();
    bool Holds = Index == S.Leader && keepsLead(S);
    bool Beaten = isBeaten(S, T, Pace, Bounds);
    size_t Some = (Bounds.Least + 1) / 2;
    if (Index > 0 && !Holds && Beaten && Samples >= Some &&
        Best.Times.size() >= Some) {
      T.Dropped = {DropReason::Slower};
      continue;
    }
    Challenged |= Index > 0;
    bool Tied =
        std::hypot(Pace.Error, Own.Error) < smallestGain(S, Pace.Time) / 2;
    bool Settled = &T == &Best || Beaten || Tied ||
                   std::min(Samples, Best.Times.size()) >= Bounds.Most;
    Open |= Samples < Bounds.Least || !Settled;
  }
  if (!Open || !Challenged)
    S.Winner = leader(S);
}

bool isAhead(const Shape &S, uint32_t Index) {
  const Trial &T = S.Trials[Index];
  if (!isRunning(T) || T.Times.empty() || S.Trials[0].Times.empty())
    return false;
  Estimate Generic = estimate(S.Trials[0].Times), Variant = estimate(T.Times);
  double Margin = std::max(2 * smallestGain(S, Generic.Time),
                           std::hypot(Generic.Error, Variant.Error) / 2);
  return Variant.Time < Generic.Time - Margin;
}

uint32_t contender(const Shape &S) {
  uint32_t Best = foremost(S);
  return isAhead(S, Best) ? Best : 0;
}

bool isNarrow(const Shape &S) {
  if (!S.best())
    return false;
  Estimate Generic = estimate(S.Trials[0].Times);
  Estimate Variant = estimate(S.Trials[S.best()].Times);
  return Generic.Time - Variant.Time <
         2 * smallestGain(S, Generic.Time) +
             6 * std::hypot(Generic.Error, Variant.Error);
}

double saving(const Shape &S) {
  const Trial &Generic = S.Trials[0], &Best = S.Trials[S.best()];
  if (Generic.Times.empty() || Best.Times.empty())
    return 0;
  return std::max(estimate(Generic.Times).Time - estimate(Best.Times).Time,
                  0.0);
}

std::string verdict(const Shape &S) {
  const Trial &Generic = S.Trials[0], &Winner = S.Trials[S.best()];
  std::string Text;
  raw_string_ostream OS(Text);
  if (&Winner != &Generic) {
    OS << "recipe " << Winner.Recipe->str();
    if (!Winner.Times.empty() && !Generic.Times.empty())
      OS << format(", %.1f us instead of %.1f", estimate(Winner.Times).Time,
                   estimate(Generic.Times).Time);
    return Text;
  }
  for (const Trial &T : drop_begin(S.Trials))
    if (!T.Times.empty())
      return "no variant is clearly faster";
  for (const Trial &T : drop_begin(S.Trials))
    if (!isRunning(T) && T.Dropped->Why != DropReason::SameCode)
      return T.Dropped->text();
  return "it has no variant";
}

} // namespace jitspec
