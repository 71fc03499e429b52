// A move changes one knob, or two that belong together. Each round makes every
// promising move from the fastest recipe so far, and the search ends when a
// round leaves that recipe the fastest. What a move did to one recipe it is
// taken to do to the others: one that has hurt is not made again. Under a
// budget those are made that have helped, and untried ones as they are earned.

#include "Search.h"
#include "Occupancy.h"
#include "Race.h"
#include "SearchSpace.h"

using namespace llvm;

namespace jitspec {

/// By how much a move must change the time to have helped, or hurt.
static constexpr double Helped = 0.98, Hurt = 1.03;
/// Compile times in microseconds: of a recipe that is not to be followed unless
/// it has won, and of all the recipes of a shape.
static constexpr double DearCompile = 2e6, MostCompileTime = 120e6;

using Move = std::function<void(Recipe &)>;

/// Whether some blocks have to wait for others, for want of registers.
static bool lacksRegisters(const Trial &T, const Facts &F,
                           unsigned Multiprocessors) {
  constexpr unsigned Free = 32;
  if (!T.Uses || !F.Block.isKnown())
    return true;
  auto Threads = static_cast<unsigned>(F.Block.product());
  return T.Uses->Registers > Free &&
         (!F.Grid.isKnown() ||
          F.Grid.product() > uint64_t{Multiprocessors} *
                                 residentBlocks(T.Uses->Registers, Threads));
}

static void tighten(Recipe &R) {
  R.Roomy = R.Bounds = 0;
  R.Tighten = std::min(R.Tighten + 1, 16);
}

static std::vector<Move> registerMoves(const Trial &From, const Facts &F,
                                       unsigned Multiprocessors) {
  auto Only = [](uint8_t Recipe::*Member) {
    return [=](Recipe &R) {
      R.Roomy = R.Bounds = R.Tighten = R.Spill = 0;
      if (Member)
        R.*Member = 1;
    };
  };
  std::vector<Move> Moves{Only(&Recipe::Roomy), Only(&Recipe::Bounds),
                          Only(nullptr)};
  if (lacksRegisters(From, F, Multiprocessors)) {
    Moves.emplace_back(tighten);
    Moves.emplace_back([](Recipe &R) {
      tighten(R);
      R.Spill = 1;
    });
  }
  if (From.Uses && From.Uses->Stack > From.Uses->SpillStores)
    Moves.emplace_back([](Recipe &R) { R.OnChip = 1; });
  if (From.Uses && From.Uses->SpillStores)
    Moves.emplace_back([](Recipe &R) { R.Spill = 1; });
  return Moves;
}

static std::vector<Move> codeMoves(const KernelInfo &Kernel,
                                   const Recipe &From) {
  std::vector<Move> Moves;
  auto Toggle = [&](uint8_t Recipe::*Member) {
    Moves.emplace_back(
        [=, To = !(From.*Member)](Recipe &R) { R.*Member = To; });
  };
  for (auto Member :
       {&Recipe::Zeros, &Recipe::Inline, &Recipe::Reciprocals, &Recipe::Ahead,
        &Recipe::Shifts, &Recipe::Multiply, &Recipe::Narrow})
    Toggle(Member);
  if (!Kernel.HasLoops)
    return Moves;
  for (auto Member : {&Recipe::Late, &Recipe::Unroll, &Recipe::Partial})
    Toggle(Member);
  for (uint8_t Times : {16, 4, 1})
    Moves.emplace_back([=](Recipe &R) {
      R.Repeat = R.Repeat ? R.Repeat : Times;
      R.Ahead |= R.Repeat > 1;
    });
  Moves.emplace_back([](Recipe &R) { R.Repeat = std::min(2 * R.Repeat, 64); });
  Moves.emplace_back([](Recipe &R) { R.Repeat -= R.Repeat / 2; });
  return Moves;
}

/// How many times over the launch has the threads that the GPU holds.
static uint64_t wavesOf(const Facts &F, unsigned Multiprocessors) {
  return F.Grid.product() * F.Block.product() /
         (std::max(Multiprocessors, 1U) * 2048UL);
}

static std::vector<Move> launchMoves(const KernelInfo &Kernel, const Facts &F,
                                     unsigned Multiprocessors) {
  std::vector<Move> Moves{[&](Recipe &R) {
    unsigned Factor = std::max(2 * R.Merge, 2);
    if (isWorthMerging(Kernel, F, Factor))
      R.Merge = Factor;
  }};
  Moves.emplace_back([&](Recipe &R) {
    if (Kernel.Solitary && isWorthMerging(Kernel, F, 4)) {
      R.Wide = 1;
      R.Merge = std::max<uint8_t>(R.Merge, 4);
    }
  });
  for (uint8_t Axis : {1, 2})
    for (uint8_t Factor : {2, 4})
      Moves.emplace_back([&, Axis, Factor, Multiprocessors](Recipe &R) {
        uint8_t Merge = R.Jam == Axis ? R.Merge * Factor : Factor;
        if (isWorthJamming(Kernel, F, Axis, Merge, Multiprocessors)) {
          R.Jam = Axis;
          R.Merge = Merge;
        }
      });
  // Smaller arrays stay in the cache, and a race would not see the next kernel
  // miss them.
  constexpr uint64_t FillsCache = 16;
  if (wavesOf(F, Multiprocessors) >= FillsCache)
    for (uint8_t Which : {1, 2})
      Moves.emplace_back([=](Recipe &R) { R.Stream |= Which; });
  return Moves;
}

static std::vector<Move> blockMoves(const KernelInfo &Kernel,
                                    const Recipe &From, const Facts &F,
                                    unsigned Multiprocessors) {
  std::vector<Move> Moves;
  auto Own = static_cast<unsigned>(divideCeil(F.Block.product(), 32));
  if (!From.Lanes) {
    Moves.emplace_back([&, Multiprocessors](Recipe &R) {
      R.Warps = R.Warps ? R.Warps : fittingWarps(F, Multiprocessors);
    });
    for (bool Grows : {false, true})
      Moves.emplace_back([=](Recipe &R) {
        unsigned Now = R.Warps ? R.Warps : Own;
        R.Warps =
            std::clamp(Grows ? bit_floor(2 * Now) : bit_ceil(Now) / 2, 1U, 32U);
      });
  }
  // With so few warps, a multiprocessor has time for more that are part empty.
  constexpr uint64_t FewWarps = 8;
  uint64_t Fitting = F.Grid.product() * F.Block.product() /
                     (std::max(Multiprocessors, 1U) * FewWarps);
  if (Fitting < 32 && Kernel.HasLoops)
    for (bool Grows : {false, true})
      Moves.emplace_back([=](Recipe &R) {
        uint64_t Next = Grows ? 2 * R.Lanes : R.Lanes / 2;
        R.Lanes =
            std::clamp<uint64_t>(R.Lanes ? Next : bit_floor(Fitting), 1, 16);
        R.Warps = 0;
      });
  return Moves;
}

/// Those that win most often come first.
static std::vector<Move> movesFrom(const KernelInfo &Kernel, const Trial &From,
                                   const Facts &F, unsigned Multiprocessors) {
  std::vector<Move> Moves;
  // The order matters only to blocks that do not all run at once.
  if (wavesOf(F, Multiprocessors))
    Moves.emplace_back([](Recipe &R) { R.Zigzag = 1; });
  append_range(Moves, registerMoves(From, F, Multiprocessors));
  append_range(Moves, blockMoves(Kernel, *From.Recipe, F, Multiprocessors));
  append_range(Moves, codeMoves(Kernel, *From.Recipe));
  append_range(Moves, launchMoves(Kernel, F, Multiprocessors));
  return Moves;
}

static const Trial *findTrial(const Shape &S, const Recipe &R) {
  auto Found = std::ranges::find(S.Trials, R, &Trial::Recipe);
  return Found == S.Trials.end() ? nullptr : &*Found;
}

static double timeOf(const Trial &T) {
  bool Counts =
      !T.Times.empty() && (!T.Dropped || T.Dropped->Why == DropReason::Slower);
  return Counts ? estimate(T.Times).Time : INFINITY;
}

/// The lowest ratio of the time after \p Step to that before, if it was made.
static std::optional<double> effectOf(const Move &Step, const Shape &S,
                                      const KernelInfo &Kernel) {
  std::optional<double> Lowest;
  for (const Trial &From : drop_begin(S.Trials)) {
    Recipe Moved = *From.Recipe;
    Step(Moved);
    const Trial *To = findTrial(S, Moved.fittedTo(Kernel, S.Assumed));
    if (To && To != &From && std::isfinite(timeOf(From)))
      Lowest = std::min(Lowest.value_or(INFINITY), timeOf(*To) / timeOf(From));
  }
  return Lowest;
}

static const Trial &fastestVariant(const Shape &S) {
  if (S.best())
    return S.Trials[S.best()];
  return *std::ranges::min_element(S.Trials.begin() + 1, S.Trials.end(), {},
                                   timeOf);
}

/// Where launches differ so much, a search would follow chance.
static bool isErratic(const Trial &Generic) {
  constexpr double Tolerated = 0.1;
  if (Generic.Times.empty())
    return false;
  Estimate Own = estimate(Generic.Times);
  return Own.Error > Tolerated * Own.Time;
}

namespace {
struct Neighbours {
  std::vector<Recipe> Promising;
  std::vector<Recipe> Untried; ///< Those that are not among the promising.
};
} // namespace

static Neighbours neighbours(const KernelInfo &Kernel, const Shape &S,
                             const Outlook &View) {
  const Trial &Best = fastestVariant(S);
  if (Best.Recipe->Overlap || isErratic(S.Trials.front()))
    return {};
  Neighbours Near;
  // This one pays so often that it needs no evidence but the merge's.
  if (Best.Recipe->Merge >= 4)
    Near.Promising.emplace_back(*Best.Recipe).Wide = 1;
  Recipe Combined = *Best.Recipe;
  for (const Move &Step :
       movesFrom(Kernel, Best, S.Assumed, View.Multiprocessors)) {
    std::optional<double> Effect = effectOf(Step, S, Kernel);
    bool Helps = Effect && *Effect < Helped;
    if (Helps)
      Step(Combined);
    if (Helps || (View.Thorough && Effect <= Hurt))
      Step(Near.Promising.emplace_back(*Best.Recipe));
    else if (!Effect)
      Step(Near.Untried.emplace_back(*Best.Recipe));
  }
  // If the moves add up, this saves a round for each.
  if (View.Thorough)
    Near.Promising.insert(Near.Promising.begin(), Combined);
  return Near;
}

std::vector<Recipe> nextRecipes(const KernelInfo &Kernel, const Shape &S,
                                const Outlook &View) {
  if (S.Trials.size() < 2 || any_of(S.Trials, [](const Trial &T) {
        return T.Dropped && T.Dropped->Why == DropReason::Failure;
      }))
    return {};
  double Spent = 0;
  for (const Trial &T : S.Trials)
    Spent += T.CompileTime;
  double Each = S.Trials[1].CompileTime;
  if (Each > DearCompile && !S.best() && !View.Thorough)
    return {};
  auto Room = static_cast<size_t>(std::clamp(
      (MostCompileTime - Spent) / std::max(Each, 1.0), 0.0,
      std::max(MostTrials - static_cast<double>(S.Trials.size()), 0.0)));

  std::vector<Recipe> Next;
  auto Offer = [&](Recipe R) {
    R = R.fittedTo(Kernel, S.Assumed);
    if (Next.size() < Room && !findTrial(S, R) && !is_contained(Next, R))
      Next.push_back(R);
  };
  if (isHuge(Kernel))
    for_each(recipesFor(Kernel, S.Assumed, View.Multiprocessors), Offer);
  size_t Tried = countVariants(S.Trials);
  if (Next.empty() && (S.best() || View.Thorough || View.Earned > Tried)) {
    Neighbours Near = neighbours(Kernel, S, View);
    for_each(Near.Promising, Offer);
    for (const Recipe &R : Near.Untried)
      if (Tried + Next.size() < View.Earned)
        Offer(R);
  }
  // It comes last, as every later heat would take whole sequences.
  if (Next.empty() && View.Queued && S.Typical < LongestOverlapped &&
      none_of(
          drop_begin(S.Trials),
          [](const Trial &T) { return T.Recipe->Overlap; })) {
    Recipe Overlapped = *fastestVariant(S).Recipe;
    Overlapped.Overlap = 1;
    Room = 1;
    Offer(Overlapped);
  }
  return Next;
}

Recipe soonestOfBest(const Shape &S) {
  constexpr double Forgone = 0.05, Sooner = 1.5;
  const Trial &Best = S.Trials[S.best()], *Chosen = &Best;
  double Longest = timeOf(Best) + Forgone * saving(S);
  for (const Trial &T : drop_begin(S.Trials))
    if (std::isfinite(timeOf(T)) && timeOf(T) <= Longest && T.CompileTime > 0 &&
        T.CompileTime <
            std::min(Best.CompileTime / Sooner, Chosen->CompileTime))
      Chosen = &T;
  return *Chosen->Recipe;
}

bool spillsTooMuch(const Shape &S, uint32_t Index) {
  constexpr uint32_t Tolerated = 512; // Bytes.
  const std::optional<Resources> &Own = S.Trials[Index].Uses,
                                 &First = S.Trials[1].Uses;
  return Own && First && Own->SpillStores > 2 * First->SpillStores + Tolerated;
}

} // namespace jitspec
