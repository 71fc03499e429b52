#include "Contest.h"
#include "Budget.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace jitspec {

/// What a trial is expected to save of the kernel's time: the first recipe, a
/// later one, and a later one after a recipe that has won elsewhere.
static constexpr double FirstChance = 0.2, LaterChance = 0.03,
                        ChanceAfterLead = 0.01;
/// How much slower than the generic kernel an untried variant may well be.
static constexpr double RiskedPart = 0.5;
static constexpr uint64_t FewestLaunches = 3, ManyLaunches = 16;
static constexpr double ShortestRest = 1'000;
/// Where the GPU waits for the host, the hooks of a variant take about that.
static constexpr double LeastFelt = 0.75;
/// A heat is given up if its graph, or its launches, stay away for so long.
static constexpr uint64_t Patience = 256;

Contest::Contest(Shape S, Stake &Kernel, bool Timed, Explorer More)
    : Known(std::move(S)), Kernel(Kernel), Timed(Timed), More(std::move(More)),
      Stages(Known.Trials.size()), Seen(Known.Trials.size()),
      Saving(saving(Known)) {
  Stages[0] = Stage::Loaded;
  beginChecks();
  if (!Timed)
    return;
  // A failure ends the search, but its cause may be gone by now.
  for (Trial &T : Known.Trials)
    if (T.Dropped && T.Dropped->Why == DropReason::Failure) {
      T.Dropped.reset();
      Known.reopen();
    }
  decide();
}

/// What earlier probes have shown was of another favourite.
void Contest::beginChecks() {
  Felt = {};
  Watch.expect(Known.Typical - Saving, Saving);
}

bool Contest::isDormant() const {
  if (!Timed || !Kernel.Books.isLimited() || Current || Benched)
    return false;
  if (Known.best())
    return Kernel.hidesBehindHost(Known.Typical) ||
           (Saving < LeastFelt && Known.Typical < Stake::ShortTime &&
            Kernel.findsStreamIdle());
  return !Known.Winner && !Budget::isWorthRacing(Known.Typical, Kernel);
}

/// An open race is too, unless a load would have to wait for unseen launches.
bool Contest::isQuiet() const {
  return Timed && Kernel.Books.isLimited() &&
         Kernel.feelsHooks(Known.Typical) &&
         (Known.Winner == 0U || isDormant() ||
          (!Known.best() && Kernel.isAwaited()));
}

const Drop *Contest::failure() const {
  if (Known.Winner != 0U)
    return nullptr;
  // Of the many variants of a search, some will not fit the launch.
  bool SomeRan = any_of(drop_begin(Known.Trials), [](const Trial &T) {
    return T.Dropped && T.Dropped->Why == DropReason::Slower;
  });
  for (const Trial &T : Known.Trials)
    if (T.Dropped && !isFinal(T.Dropped->Why) &&
        !(SomeRan && T.Dropped->Why == DropReason::LaunchRefused))
      return &*T.Dropped;
  return nullptr;
}

Shape Contest::record() const {
  Shape S = Known;
  if (Current && !IsRematch)
    Current->writeTo(S);
  if (uint32_t Best = S.best(); Benched && BenchLead > 0) {
    for (uint32_t Trial : {0U, Best})
      S.Trials[Trial] = Benched->Trials[Trial];
    S.Leader = 0;
    S.Winner = S.Winner ? std::optional(0U) : std::nullopt;
    ++S.Heats;
  }
  if (Launches)
    S.Launches = Launches;
  if (!failure())
    return S;
  // The cause may be gone by the next run, so this verdict is not remembered.
  S.Winner.reset();
  for (Trial &T : S.Trials)
    if (T.Dropped && !isFinal(T.Dropped->Why))
      T.Dropped.reset();
  return S;
}

bool Contest::isOpen(uint32_t Trial) const {
  return Timed && !Known.Winner && Trial && Trial != Known.Leader &&
         !Known.Trials[Trial].Dropped;
}

double Contest::chance(uint32_t Trial) const {
  return Trial == 1 ? FirstChance : Known.Led ? ChanceAfterLead : LaterChance;
}

double Contest::price() const { return Budget::priceOfTrial(Kernel.Books); }

/// Of the compiles under way and of \p New, before another is ordered. That one
/// is paid as it goes on, as the budget grows faster than one worker costs.
double Contest::priceOfOrders(size_t New) const {
  size_t Ordered = count_if(seq<uint32_t>(Stages.size()), [&](uint32_t Trial) {
    return isOpen(Trial) && Stages[Trial] == Stage::Ordered;
  });
  return Budget::priceOfCompile(Known, Kernel.Books) *
         static_cast<double>(Ordered + New);
}

double Contest::variantsBefore(uint32_t Trial) const {
  return static_cast<double>(
      countVariants(ArrayRef(Known.Trials).take_front(Trial)));
}

double Contest::risk() const { return RiskedPart * Known.Typical; }

/// A kernel is taken to run for as long again as it has so far.
bool Contest::hasEarned(uint32_t Trial) const {
  const Ledger &Books = Kernel.Books;
  if (!Books.isLimited())
    return true;
  return Budget::isWorthRacing(Known.Typical, Kernel) &&
         std::max(Launches, Known.Launches) >= FewestLaunches &&
         Known.GpuTime * chance(Trial) >=
             price() * std::max(variantsBefore(Trial), 1.0);
}

std::vector<uint32_t> Contest::earned() const {
  std::vector<uint32_t> Trials;
  bool Challenged = false;
  for (uint32_t Trial = 1; Trial < Stages.size(); ++Trial)
    if (isOpen(Trial) && hasEarned(Trial)) {
      Challenged = true;
      // No funds are left while other kernels wait for their first recipe.
      if (Stages[Trial] == Stage::Idle &&
          (Trial == 1 ||
           Kernel.Books.affords(price() * (variantsBefore(Trial) + 1) +
                                priceOfOrders(Trials.size()))))
        Trials.push_back(Trial);
    }
  uint32_t Best = Known.best();
  if (Stages[Best] != Stage::Idle)
    return Trials;
  // Older profiles have no count of launches.
  double Repays =
      Saving * static_cast<double>(std::max(Launches, Known.Launches));
  if (Challenged || !Kernel.Books.isLimited() || !Known.Launches ||
      Repays >= Kernel.Books.loadPrice())
    Trials.insert(Trials.begin(), Best);
  return Trials;
}

bool Contest::isBetweenRounds() const {
  return Known.Heats && !Current && Stages[Known.best()] == Stage::Loaded &&
         none_of(seq<uint32_t>(Stages.size()), [&](uint32_t Trial) {
           return isOpen(Trial) && Stages[Trial] != Stage::Idle;
         });
}

bool Contest::admits(uint32_t Trial) {
  Ledger &Books = Kernel.Books;
  return Trial == Known.best() ||
         (!isDormant() &&
          Books.grants(&Stages[Trial], Kernel.share() * chance(Trial),
                       price() + risk(), Trial == 1 ? credit() : 0));
}

bool Contest::noteCompiled(uint32_t Trial, double Microseconds) {
  Known.Trials[Trial].CompileTime = Microseconds;
  return !Known.Charged && !std::exchange(Known.Trials[Trial].Charged, true);
}

void Contest::drop(uint32_t Trial, Drop Why) {
  assert(Trial > 0 && "the generic kernel never leaves a race");
  Known.Trials[Trial].Dropped = Why;
  if (Trial == Known.best()) {
    Known.Leader = 0;
    Known.Winner.reset();
    Benched.reset();
    Saving = 0;
    if (IsRematch)
      Current.reset();
  }
  if (Current)
    Current->drop(Trial, std::move(Why));
  endHeat();
  decide();
}

std::vector<uint32_t> Contest::unproven() const {
  std::vector<uint32_t> Trials;
  for (uint32_t Trial : seq<uint32_t>(Stages.size()))
    if (const Outings &Own = Seen[Trial];
        isOpen(Trial) && Own.Warm && Own.Ended < std::max(Own.Timed, 1U))
      Trials.push_back(Trial);
  return Trials;
}

void Contest::refuse(uint32_t Trial) {
  if (!Known.Trials[Trial].Dropped)
    drop(Trial, {DropReason::LaunchRefused});
}

uint32_t Contest::favourite() const {
  return Benched || Stages[Known.best()] != Stage::Loaded || isDormant()
             ? 0
             : Known.best();
}

/// A variant that does the same work sooner draws more power, so the GPU may
/// lower its clock. By this factor, at most, have later heats then timed the
/// generic kernel slower than it would be without variants.
double Contest::throttling() const {
  if (Known.Quickest <= 0)
    return 1;
  double Least = std::max(Known.Quickest, Known.Typical - Saving);
  return std::max(Known.Typical / Least, 1.0);
}

void Contest::book(uint64_t Passed) {
  auto Count = static_cast<double>(Passed);
  Launches += Passed;
  Known.Rare &= Launches < ManyLaunches;
  Known.GpuTime += Count * meanTime();
  Kernel.addWork(Count, meanTime() / throttling());
  if (!isQuiet()) // Else they mostly take a shortcut.
    Kernel.Books.spend(Cost::Guards, Count * GuardTime);
  Watch.count(Passed);
  BenchLead += Count * Known.Typical * (Benched ? 1 : -1);
}

void Contest::count(uint64_t Passed, uint32_t Trial) {
  if (!Passed)
    return;
  book(Passed);
  Seen[Trial].Warm = true;
  // The times of variants include the guard, which has just been charged.
  if (Trial)
    Kernel.gain(static_cast<double>(Passed) *
                (Felt.confirm(Saving) * Known.Kinds.weight() / throttling() +
                 GuardTime));
}

std::vector<uint32_t> Contest::entrants() const {
  uint32_t Best = Known.best();
  if (!Timed || Stages[Best] != Stage::Loaded || isDormant())
    return {};
  std::vector<uint32_t> Trials{0};
  if (Best)
    Trials.push_back(Best);
  size_t Holders = Trials.size();
  for (uint32_t Trial = 1; Trial < Stages.size(); ++Trial)
    if (isOpen(Trial) && Stages[Trial] == Stage::Loaded && !Benched)
      Trials.push_back(Trial);
  if (Trials.size() == Holders && !(Best && Watch.wantsRematch()))
    return {};
  return Trials;
}

bool Contest::wantsTurns() {
  constexpr uint64_t WeightOfVisit = 64;
  if (Current && (Absence += WeightOfVisit) > Patience)
    giveUpHeat();
  return !Current && !entrants().empty();
}

void Contest::giveUpHeat() {
  Current.reset();
  decide();
}

bool Contest::overlaps(uint32_t Trial) const {
  return Trial && Known.Trials[Trial].Recipe->Overlap;
}

bool Contest::isProbed() const {
  return Timed && Known.best() && !overlaps(Known.best()) &&
         Stages[Known.best()] == Stage::Loaded && !isDormant();
}

/// An event between two launches keeps them from overlapping. A sequence is
/// timed as a graph is, and this contest stands for that graph.
bool Contest::needsSequences() const {
  return Current ? Current->Graph == this
                 : any_of(entrants(), [&](uint32_t T) { return overlaps(T); });
}

/// A heat goes on from the last run, and dear times are not taken twice. A
/// doubted variant starts afresh, but must not make a leader do so too: a few
/// noisy times could then put out both.
bool Contest::keepsTimes(ArrayRef<uint32_t> Entrants) const {
  bool AreDear = sampleBounds(Known).areDear();
  if (Unconfirmed)
    return AreDear && Known.Leader;
  return AreDear || any_of(Entrants, [&](uint32_t Trial) {
           return isOpen(Trial) && !Known.Trials[Trial].Times.empty();
         });
}

void Contest::beginHeat(const void *Graph, bool Precise) {
  std::vector<uint32_t> Trials = entrants();
  if (Trials.empty())
    return;
  IsRematch = Trials.back() == Known.best();
  bool KeepTimes = !Graph && !IsRematch && !Precise && keepsTimes(Trials);
  if (KeepTimes && Unconfirmed)
    Known.Trials[*Unconfirmed].Times.clear();
  Current.emplace(Known, std::move(Trials), KeepTimes, Graph, Precise);
  ++Heats;
  for (uint32_t Trial : Current->Entrants)
    if (Seen[Trial].Warm && !Graph)
      Current->noteWarm(Trial);
  endHeat();
}

Contest::Turn Contest::take(Heat::Choice Chosen) {
  Seen[Chosen.Trial].Warm = true;
  Seen[Chosen.Trial].Timed += Chosen.Timed;
  return {Chosen.Trial, Chosen.Timed, Heats};
}

Contest::Turn Contest::gauge(uint32_t Kind) {
  count(1, 0);
  return {.Timed = true, .Heat = Heats, .Kind = Kind, .Gauges = true};
}

/// Only after a launch that went forward does the generic kernel find the cache
/// as it would without any variant.
Contest::Turn Contest::probe(uint32_t Kind) {
  uint32_t Trial = favourite();
  bool Audits = Trial && Known.Trials[Trial].Recipe->Zigzag;
  if (Audits && Felt.wantsGeneric() && !Kernel.AfterBackwards)
    Trial = 0;
  count(1, Trial);
  return {.Trial = Trial, .Timed = true, .Kind = Kind, .Audits = Audits};
}

std::optional<Contest::Turn> Contest::next(Dice &Random, const void *Graph,
                                           uint64_t Nodes, uint32_t Kind) {
  if (!Graph && needsSequences())
    Graph = this;
  Absence = Current && Current->Graph != Graph ? Absence + 1 : 0;
  if (Absence > Patience)
    giveUpHeat();
  if (!Current)
    beginHeat(Graph, /*Precise=*/Graph && needsSequences());

  if (!Graph)
    Known.Kinds.sample(Kind, Launches);
  if (!Graph && Known.Kinds.skips(Kind))
    return std::nullopt;
  if (!Graph && isRacingIn(nullptr) &&
      Known.Kinds.beginGauging(Kind, Known.Typical))
    return gauge(Kind);
  if (!Current && !Graph && isProbed() &&
      Watch.probes(Kernel.Books.now(), Kernel.share())) {
    Refusals = 0;
    if (!Known.Kinds.apply())
      return probe(Kind);
    Watch.scatter(meanTime(), Random);
    // A probe of a new kind could not be scaled.
    if (Known.Kinds.beginGauging(Kind, Known.Typical)) {
      Watch.report(std::nullopt);
      return gauge(Kind);
    }
    return probe(Kind);
  }
  std::optional<Heat::Choice> Chosen;
  if (Current && Current->Graph == Graph) {
    const Ledger &Books = Kernel.Books;
    Chosen = Current->next(
        Random,
        !Books.isLimited() || (IsRematch && !Benched) ||
            (Launches + 1 >= FewestLaunches &&
             Books.affords(risk() * static_cast<double>(Nodes) - credit())));
  }
  Refusals = Chosen || !(Current || Watch.isWaiting()) ? 0 : Refusals + 1;
  if (!Chosen)
    return std::nullopt;
  book(Nodes);
  Turn Live = take(*Chosen);
  Live.Sequence = Live.Timed && Graph == this;
  if (!Graph)
    Live.Kind = Kind;
  return Live;
}

std::optional<Contest::Turn> Contest::replay(Dice &Random, uint32_t Kind) {
  if (!canReplay())
    return std::nullopt;
  Known.Rare = false;
  if (!Current)
    beginHeat(nullptr, /*Precise=*/true);
  std::optional<Heat::Choice> Chosen =
      Current ? Current->next(Random, /*MayRisk=*/true) : std::nullopt;
  if (!Chosen)
    return std::nullopt;
  Turn Again = take(*Chosen);
  Again.Replayed = true;
  // A live heat may go on from these times.
  if (Known.Kinds.apply())
    Again.Kind = Kind;
  return Again;
}

/// Scaling has begun or ended, so that earlier times compare with no later one.
void Contest::rescale() {
  for (uint32_t Trial : seq<uint32_t>(Stages.size()))
    if (isOpen(Trial))
      Known.Trials[Trial].Times.clear();
  if (isRacingIn(nullptr))
    Current->restart();
}

/// A sequence also holds all that the program does between those launches. If
/// that is much, its noise would decide the race.
static bool isDrowned(double Microseconds, double Typical) {
  constexpr double MostOfOthers = 40;
  return Microseconds >= 4 * Typical + MostOfOthers;
}

void Contest::giveUpOverlap() {
  Current.reset();
  for (uint32_t Trial : seq<uint32_t>(Stages.size()))
    if (overlaps(Trial) && !Known.Trials[Trial].Dropped)
      drop(Trial, {DropReason::Slower});
}

void Contest::report(const Turn &Done, std::optional<double> Microseconds) {
  assert(Done.Timed);
  if (Microseconds && Done.Trial) {
    *Microseconds += GuardTime;
    ++Seen[Done.Trial].Ended;
  }
  if (Microseconds && Done.Kind) {
    bool Applied = Known.Kinds.apply();
    Microseconds = Known.Kinds.scale(*Done.Kind, *Microseconds,
                                     /*IsGeneric=*/!Done.Trial, Known.Typical);
    if (Known.Kinds.apply() != Applied)
      rescale();
  }
  if (Done.Gauges)
    return Known.Kinds.endGauging();
  if (Done.Audits && Microseconds)
    Felt.report(/*IsGeneric=*/!Done.Trial, *Microseconds);
  if (!Done.Heat)
    return Watch.report(Done.Audits && !Done.Trial ? std::nullopt
                                                   : Microseconds);
  if (!Current || Done.Heat != Heats)
    return;
  if (Done.Sequence && Microseconds) {
    constexpr unsigned MostDrowned = 6;
    Drowned = isDrowned(*Microseconds, Known.Typical) ? Drowned + 1 : 0;
    if (Drowned == MostDrowned)
      return giveUpOverlap();
    if (Drowned)
      Microseconds.reset();
  }
  // A kernel's first launches are slow, so it may have seemed longer than it
  // is.
  std::optional<double> Generic = Current->timeOf(0);
  if (Generic && !Current->Graph && !Known.best() &&
      !Budget::isWorthRacing(*Generic, Kernel)) {
    Known.Typical = *Generic;
    return giveUpHeat();
  }
  if (Done.Trial && Microseconds && !Done.Replayed &&
      (Generic || !Current->Graph))
    Kernel.gain((Generic.value_or(Known.Typical) - *Microseconds) *
                (Done.Sequence ? SequenceLength : Known.Kinds.weight()));
  Current->report(Done.Trial, Microseconds);
  endHeat();
}

void Contest::conclude() {
  if (!Current)
    return;
  Current->conclude();
  Unconfirmed = Current->winner();
  endHeat();
}

/// Then the heat says nothing of the launches on which the leader won.
bool Contest::metOtherData() const {
  std::optional<double> Generic = Current->timeOf(0);
  return Known.best() && !Current->Graph && Generic &&
         Current->timeOf(Known.best()) &&
         Lookout::departs(*Generic, Known.Typical);
}

void Contest::endHeat() {
  std::optional<uint32_t> Winner = Current ? Current->winner() : std::nullopt;
  if (!Winner)
    return;
  if (IsRematch || (!*Winner && metOtherData()))
    return endRematch();
  // Of many variants that are timed many times, one will seem faster by chance.
  bool Doubted = *Winner != Known.Leader && Unconfirmed != Winner &&
                 (!sampleBounds(Known).areDear() || Current->isNoisy()) &&
                 Current->isNarrow();
  std::optional<Drop> LeaderDropped = Known.Trials[Known.Leader].Dropped;
  Current->writeTo(Known);
  Current.reset();
  ++Known.Heats;
  Unconfirmed = Doubted ? Winner : std::nullopt;
  if (Doubted) {
    Known.Trials[Known.Leader].Dropped = std::move(LeaderDropped);
    return;
  }
  Known.Leader = *Winner;
  if (!Known.Trials[0].Times.empty())
    Known.setTypical(estimate(Known.Trials[0].Times).Time);
  Saving = saving(Known);
  Benched.reset();
  beginChecks();
  decide();
}

void Contest::endRematch() {
  uint32_t Best = Known.best();
  Shape Now = Known;
  Current->writeTo(Now);
  bool Won = Current->winner() == Best;
  giveUpHeat();
  Known.setTypical(estimate(Now.Trials[0].Times).Time);
  double Lead = Known.Typical - estimate(Now.Trials[Best].Times).Time;
  bool Lost = -Lead > smallestGain(Known, Known.Typical);
  Saving = std::max(Lead, 0.0);
  if (Benched ? !Won : !Lost)
    return Watch.uphold();
  Benched = Lost ? std::optional(std::move(Now)) : std::nullopt;
  beginChecks();
}

void Contest::decide() {
  if (!Known.Winner && !Current &&
      none_of(seq<uint32_t>(Stages.size()),
              [&](uint32_t Trial) { return isOpen(Trial); }) &&
      !explore())
    Known.Winner = Known.Leader;
}

/// Returns whether there are new trials.
bool Contest::explore() {
  std::vector<Recipe> Recipes = More ? More(Known) : std::vector<Recipe>();
  if (Recipes.empty())
    return false;
  Known.reopen();
  for (const Recipe &R : Recipes)
    Known.Trials.push_back({R});
  Stages.resize(Known.Trials.size());
  Seen.resize(Known.Trials.size());
  return true;
}

void Contest::reopen() {
  if (Timed && Known.Winner && !Current && !Benched)
    explore();
}

Contest::Rest Contest::rest() const {
  auto Within = [&](double Time) {
    return static_cast<uint64_t>(Time / std::max(Known.Typical, 1.0));
  };
  const Ledger &Books = Kernel.Books;
  // What is awaited mostly comes soon.
  if (Current || Watch.isWaiting() || !entrants().empty())
    return {std::min(Refusals * Refusals / 4,
                     Within(std::max(Books.rest(credit()), ShortestRest)))};
  Rest R{Timed ? Within(Ledger::LongRest) : uint64_t{INT32_MAX}};
  if (!Timed && isOpen())
    R.Launches = Launches / 4;
  else if (isOpen() && Budget::isWorthRacing(Known.Typical, Kernel))
    R.Launches = std::min(Within(Books.rest(credit())),
                          Launches + Within(Budget::HotTime));
  // Else a later run's whole first rest would go through the hooks.
  if (Timed && Books.isLimited() &&
      (!Known.best() || Saving < LeastFelt ||
       Known.Typical < Stake::HiddenTime))
    R.Launches = std::min(R.Launches, Kernel.launchesUntilKnown(Known.Typical));
  if (isProbed())
    R = {std::min(R.Launches, Watch.gap()),
         Watch.alarm(Known.Kinds.heaviest())};
  return R;
}

} // namespace jitspec
