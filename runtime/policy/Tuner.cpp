#include "Tuner.h"
#include "SearchSpace.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

Tuner::Tuner(const KernelInfo &Kernel, Profile Earlier, TunerOptions Options,
             Ledger &Books)
    : Part(Books, Earlier), Kernel(Kernel), Options(std::move(Options)),
      Known(std::move(Earlier)), Watched(Kernel, races()),
      SearchTime(this->Options.SearchUntil - Books.now()) {
  constexpr unsigned Hopper = 90;
  Part.MayOverlap =
      Known.GPU.SM >= Hopper && !Kernel.MayWait && !this->Options.OnlyRecipe;
  ++Known.Runs;
  Known.Declined.reset();
  Known.Fields = Kernel.Fields;
  Known.Lambda = Kernel.Lambda;
  if (Known.Runs > 1)
    Books.noteEarlierRun(Known.LastRun);
  for (Shape &S : std::exchange(Known.Shapes, {})) {
    if (!S.Used)
      Watched.Chooser.noteUnused(S.Assumed);
    addContest(std::move(S));
  }
}

bool Tuner::isThorough() const {
  constexpr double SmallestShare = 0.005;
  bool IsNew = Known.Runs == 1 && isAtFirstLaunch();
  return races() && Options.SearchUntil > 0 &&
         Part.Books.now() < Options.SearchUntil &&
         (IsNew || Part.share() >= SmallestShare);
}

/// In a first run, more kernels are taken to come.
bool Tuner::yields(size_t Index) const {
  constexpr double LeastPart = 0.05, Unseen = 50'000;
  if (Options.SearchUntil <= 0 || !Contests[Index].isBetweenRounds())
    return false;
  double Share = Known.Runs > 1 ? Part.share()
                                : Part.Work / (2 * Part.Books.work() + Unseen);
  return Searched >= std::max(Share, LeastPart) * SearchTime;
}

Outlook Tuner::outlook(const Shape &S) const {
  return {Options.Multiprocessors, isThorough(), Part.isQueued(),
          Budget::variantsEarned(S, Part)};
}

void Tuner::addContest(Shape S) {
  Contest::Explorer More;
  if (!Options.OnlyRecipe)
    More = [this](const Shape &Judged) {
      return nextRecipes(Kernel, Judged, outlook(Judged));
    };
  Contests.emplace_back(std::move(S), Part, races(), std::move(More));
  Explored.push_back({Options.Multiprocessors});
}

void Tuner::reconsider(size_t Index) {
  if (Outlook Now = outlook(shape(Index));
      std::exchange(Explored[Index], Now) != Now)
    Contests[Index].reopen();
}

/// Until then its launches pay for the full guard, and for readings of memory.
bool Tuner::willEarnMore(size_t Index) const {
  constexpr double MostForGuard = 0.002;
  const Shape &S = shape(Index);
  return races() && !Options.OnlyRecipe && Budget::earnsVariants(S, Part) &&
         S.Assumed.Memory.empty() &&
         Contests[Index].GuardTime < MostForGuard * S.Typical;
}

std::optional<Tuner::Step> Tuner::replay(size_t Index, uint32_t Kind) {
  std::optional<Contest::Turn> Turn = Contests[Index].replay(Random, Kind);
  return Turn ? std::optional(Step{*Turn, Index}) : std::nullopt;
}

void Tuner::bookWatched() {
  Part.addWork(-BookedLaunches, BookedTime);
  BookedLaunches = static_cast<double>(Watched.launches());
  BookedTime = Watched.meanTime();
  Part.addWork(BookedLaunches, BookedTime);
}

bool Tuner::hasHopes() const {
  return watches() && (lacksTimes() || !races() ||
                       Budget::isWorthRacing(Watched.typicalTime(), Part));
}

bool Tuner::isQuiet() const {
  auto IsSettled = [](const Contest &C) {
    return !C.launches() || C.isQuiet();
  };
  return races() && Part.Books.isLimited() &&
         (!Watched.launches() ||
          (!hasHopes() && Part.feelsHooks(Watched.typicalTime()))) &&
         all_of(Contests, IsSettled);
}

Tuner::Step Tuner::watch(const Sample &S) {
  if (!watches())
    return {};
  if (!Watched.looks())
    BeforeWatch =
        map_to_vector(Contests, [](const Contest &C) { return C.launches(); });
  bool Timed = Watched.watch(S, Random);
  bookWatched();
  // The first times tell whether the kernel matters, and cost less than its
  // load.
  return {{.Timed = Timed && (Watched.looks() <= Watcher::FirstTimings ||
                              Watched.surprises() || Part.Books.affords(0))}};
}

void Tuner::pass(uint64_t Launches) {
  if (!watches() || !Launches)
    return;
  Watched.pass(Launches);
  bookWatched();
}

uint64_t Tuner::rest() {
  if (!watches())
    return INT32_MAX;
  return std::min(Budget::launchesToPass(Known, Watched, Part, Random),
                  Part.launchesUntilKnown(Watched.typicalTime()));
}

std::optional<Tuner::Step> Tuner::next(size_t Index, const void *Graph,
                                       uint64_t Nodes, uint32_t Kind) {
  std::optional<Contest::Turn> Turn =
      Contests[Index].next(Random, Graph, Nodes, Kind);
  return Turn ? std::optional(Step{*Turn, Index}) : std::nullopt;
}

void Tuner::report(const Step &Done, std::optional<double> Microseconds) {
  assert(Done.Timed);
  if (Done.Shape)
    return Contests[*Done.Shape].report(Done, Microseconds);
  if (Microseconds)
    Watched.addTime(*Microseconds);
  // The kernel's real work may have begun only now.
  if (Part.Books.isLimited() && Watched.surprises() >= 2) {
    BookedLaunches = 0;
    Watched.restart();
  }
  bookWatched();
}

/// The recipe that has saved most for other shapes, or else on another GPU.
std::optional<Recipe> Tuner::findLead() {
  std::optional<Recipe> Lead;
  double Most = -1;
  auto Consider = [&](const Shape &S) {
    double Saved = S.GpuTime * saving(S) / std::max(S.Typical, 1.0);
    if (S.best() && Saved > Most) {
      Most = Saved;
      Lead = soonestOfBest(S);
    }
  };
  for (const Contest &C : Contests)
    Consider(C.shape());
  if (Lead)
    return Lead;
  if (auto Relatives = std::exchange(Options.Relatives, nullptr)) {
    for (const Profile &P : Relatives())
      for_each(P.Shapes, Consider);
    LeadElsewhere = Lead;
  }
  return LeadElsewhere;
}

/// The shape stands for \p Share of the watched launches.
void Tuner::addShape(Facts F, double Share, double Typical) {
  Shape S;
  S.Typical = Typical;
  S.LastRun = Known.Runs;
  S.Rare = Watched.launches() < 4;
  if (!S.Rare)
    S.Spread =
        spreadOf(Trial{.Times = Watched.times()}, /*Fewest=*/1).value_or(0);
  S.Launches = static_cast<uint64_t>(
      std::ceil(Share * static_cast<double>(Watched.launches())));
  S.GpuTime = Share * (Known.UnclaimedTime + Watched.totalTime());

  std::vector<Recipe> Recipes;
  if (Options.OnlyRecipe) {
    Recipes = {Options.OnlyRecipe->fittedTo(Kernel, F)};
  } else {
    std::optional<Recipe> Lead = races() ? findLead() : std::nullopt;
    Recipes = recipesFor(Kernel, F, races() ? Options.Multiprocessors : 0);
    if (Lead) {
      Lead->Overlap = 0;
      Lead = Lead->fittedTo(Kernel, F);
      S.Led = !Lead->Merge || isWorthMerging(Kernel, F, Lead->Merge);
    }
    if (S.Led) {
      erase(Recipes, *Lead);
      Recipes.insert(Recipes.begin(), *Lead);
    }
    if (isHuge(Kernel))
      Recipes.resize(1);
    // Single launches of these are too short to time.
    if (Part.isQueued() && S.Typical < Budget::ShortestTime && !isThorough())
      for (Recipe &R : Recipes)
        R.Overlap = 1;
  }
  S.Trials.emplace_back();
  for (const Recipe &R : Recipes)
    S.Trials.push_back({R});
  if (!races()) {
    S.Trials.resize(2);
    S.Winner = 1;
  }
  // A kernel launched once per run cannot spare its only timing.
  if (Watched.launches() == 1)
    S.Trials[0].Times = Watched.times();
  S.Assumed = std::move(F);
  addContest(std::move(S));
}

/// Returns the usual time of the launches that then match no shape. Those that
/// an abandoned one has had among the watched ones will go on coming.
double Tuner::abandonChanging() {
  auto Count = static_cast<double>(Watched.launches());
  double Typical = Watched.typicalTime();
  for (auto [Index, C] : enumerate(Contests)) {
    const Shape &S = C.shape();
    if (C.Abandoned || S.Winner ||
        (S.Used && !C.launches() && S.LastRun != Known.Runs))
      continue;
    C.Abandoned = Watched.Chooser.assumesChangingValue(S.Assumed);
    if (!C.Abandoned || Index >= BeforeWatch.size())
      continue;
    auto Left = static_cast<double>(C.launches() - BeforeWatch[Index]);
    Count += Left;
    Typical += (S.Typical - Typical) * Left / std::max(Count, 1.0);
  }
  return Typical;
}

bool Tuner::propose(bool Last) {
  if (!Watched.looks() ||
      (races() && !Budget::isEarned(Known, Watched, Part, Last)))
    return false;
  double Typical = abandonChanging();
  size_t Before = Contests.size();
  std::vector<Facts> Common = Watched.commonFacts(Allowance.roomToSplit());
  for (Facts &F : Common) {
    std::optional<std::string> Dear = findDearConstant(Kernel, F);
    if (Dear && races() && Options.BesideSass)
      Known.Declined = {DeclineReason::ReadsConstant, demangle(*Dear)};
    else if (none_of(Contests,
                     [&](const Contest &C) { return C.shape().Assumed == F; }))
      addShape(std::move(F), 1.0 / static_cast<double>(Common.size()), Typical);
  }
  Allowance.noteProposal(Contests.size() - Before);
  if (Allowance.isSpent())
    Known.Declined = {DeclineReason::ValuesKeepChanging};

  Known.UnclaimedTime = BookedLaunches = 0;
  Watched.restart();
  return true;
}

void Tuner::charge(size_t Index, uint32_t Trial, double Microseconds) {
  if (Microseconds > 0 && Contests[Index].noteCompiled(Trial, Microseconds))
    Known.CompileTime += Microseconds;
}

bool Tuner::wasUsedLately(size_t Index, size_t Companion) const {
  uint64_t Last = shape(Index).LastRun;
  if (Options.How == TunerOptions::Method::Frozen || Part.Books.isLimited())
    return Last ==
           (Index == Companion ? Known.Runs - 1 : shape(Companion).LastRun);
  return Last + 2 >= Known.Runs;
}

Profile Tuner::profile() const {
  Profile Result = Known;
  Result.Launches += Launches.value_or(Part.launches());
  Result.GpuTime += Part.Work;
  Result.UnclaimedTime += Watched.totalTime();
  Result.LastWork = Part.Work;
  Result.LastSaved = Part.Saved;
  Result.LastRun = Part.Books.account();
  for (const Contest &C : Contests) {
    if (C.Abandoned)
      continue;
    Shape &S = Result.Shapes.emplace_back(C.record());
    if (C.launches()) {
      S.Used = true;
      S.LastRun = Known.Runs;
    }
    if (const Drop *Why = C.failure())
      Result.Declined = {DeclineReason::Failure, Why->text()};
  }
  if (Result.Shapes.empty() && !Result.Declined &&
      Result.UnclaimedTime >= Budget::HotTime &&
      (Watched.typicalTime() < Budget::ShortestTime ||
       Part.hidesBehindHost(Watched.typicalTime())))
    Result.Declined = {DeclineReason::TooShort};
  return Result;
}

} // namespace jitspec
