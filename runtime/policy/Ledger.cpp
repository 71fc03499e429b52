#include "Ledger.h"
#include <cerrno>
#include <chrono>

using namespace llvm;

namespace jitspec {

/// The rest of the share is for the hooks, which no restraint makes cheaper.
static constexpr double MeteredPart = 0.8;
static constexpr double ReinvestedPart = 0.5;
/// Users time their kernels apart from a long set-up, so that earns little.
static constexpr double LongestSetUp = 400'000;
static constexpr double ShortestBid = 100'000;
static constexpr size_t MostStreams = 4;
/// A worker has a low priority, but shares the caches and the power limit.
static constexpr double SlowdownByWorker = 0.007;

template <class Clock> static double microsecondsOn() {
  return std::chrono::duration<double, std::micro>(
             Clock::now().time_since_epoch())
      .count();
}

double steadyNow() { return microsecondsOn<std::chrono::steady_clock>(); }

Ledger::Ledger(std::optional<double> Share, double Began,
               std::function<double()> Now)
    : Share(Share), Now(std::move(Now)), Began(Began) {
  Books.Program = program_invocation_short_name;
  Books.Started =
      static_cast<uint64_t>(microsecondsOn<std::chrono::system_clock>());
}

static thread_local Ledger::Meter *Innermost;

Ledger::Meter::Meter(Ledger &Books, std::optional<Cost> Kind)
    : Books(Books), Kind(Kind), Outer(std::exchange(Innermost, this)),
      Start(Books.now()) {}

static void add(Costs &Sums, const Costs &More) {
  for (auto [Sum, Time] : zip_equal(Sums, More))
    Sum += Time;
}

Ledger::Meter::~Meter() {
  double Own = Books.now() - Start;
  if (Kind) {
    Books.spend(*Kind, Own);
    Charged[static_cast<size_t>(*Kind)] += Own;
  }
  if (IsHidden)
    Books.hide(Charged);
  else if (Outer)
    add(Outer->Charged, Charged);
  Innermost = Outer;
  for (Meter *M = Outer; M; M = M->Outer)
    M->Start += Own;
}

void Ledger::addKernel() {
  std::lock_guard Lock(Mutex);
  if (!Books.Kernels++)
    Opened = now();
}

void Ledger::noteEarlierRun(const Account &Earlier) {
  std::lock_guard Lock(Mutex);
  IsFirstRun = false;
  Books.HoldingHurts |=
      Earlier.HoldingHurts && Earlier.Program == Books.Program;
}

void Ledger::close() {
  std::lock_guard Lock(Mutex);
  Closed = true;
}

void Ledger::spend(Cost Kind, double Time) {
  std::lock_guard Lock(Mutex);
  Books.Spent[static_cast<size_t>(Kind)] += Time;
}

void Ledger::hide(const Costs &Times) {
  std::lock_guard Lock(Mutex);
  add(Hidden, Times);
}

void Ledger::save(double Time) {
  std::lock_guard Lock(Mutex);
  Books.Saved += Time;
}

void Ledger::addWork(double Time, const void *Stream) {
  std::lock_guard Lock(Mutex);
  Books.Work += Time;
  if (Stream && (StreamWork.size() < MostStreams || StreamWork.count(Stream)))
    StreamWork[Stream] += Time;
}

void Ledger::noteLoad(double Time) {
  std::lock_guard Lock(Mutex);
  LoadTime += Time;
  ++Loads;
}

void Ledger::forbidHolding() {
  std::lock_guard Lock(Mutex);
  Books.HoldingHurts = true;
}

void Ledger::noteStream(bool WasIdle) {
  std::lock_guard Lock(Mutex);
  ++Looks;
  IdleLooks += WasIdle;
}

void Ledger::addWorkers(int Change) {
  std::lock_guard Lock(Mutex);
  Workers += Change;
  WorkerTime -= Change * now();
}

/// Since the first kernel, with what is sure to be queued.
double Ledger::elapsed() const {
  double Time = Opened ? now() - *Opened : 0;
  for (auto [Stream, Work] : StreamWork)
    Time = std::max(Time, Work - Books.Saved);
  return Time;
}

/// Kernels that run side by side save less than the sum of their gains.
double Ledger::saved() const {
  double Busy = Books.Work - Books.Saved, Elapsed = elapsed();
  return Busy > Elapsed ? Books.Saved * Elapsed / Busy : Books.Saved;
}

/// Either measure alone is too high: one for the work of libraries, which is
/// not seen, and the other for long kernels that are each waited for.
double Ledger::starved() const {
  double Busy = (Books.Work - Books.Saved) / std::max(elapsed(), 1.0);
  return std::clamp(1 - Busy, 0.0, IdleLooks / std::max(Looks, 1.0));
}

double Ledger::compileCost() const {
  return SlowdownByWorker * starved() * (WorkerTime + Workers * now());
}

/// A first run has no savings yet from which to pay for many kernels' start.
double Ledger::forgiven() const {
  return IsFirstRun ? Books.on(Cost::StartUp) : 0;
}

/// The time of which a share may be spent. After the first run, what the set-up
/// earns is only an advance, or a second of kernels would lose more than that.
double Ledger::earning() const {
  double SetUp = Opened.value_or(now()) - Began;
  if (Closed)
    return elapsed() + SetUp;
  SetUp = std::min(SetUp, LongestSetUp);
  return IsFirstRun ? elapsed() + SetUp : std::max(elapsed(), SetUp);
}

double Ledger::balance() const {
  double Hooks = Books.on(Cost::Hooks);
  // Without variants, most launches could have passed the hooks by.
  return Share.value_or(0) * MeteredPart * earning() +
         ReinvestedPart * std::max(saved() - Hooks, 0.0) -
         (Books.spent() - Hooks) - compileCost() + forgiven();
}

bool Ledger::affords(double Time) const {
  std::lock_guard Lock(Mutex);
  return !Share || balance() >= Time;
}

bool Ledger::affordsRecord() const {
  constexpr double Part = 0.3;
  std::lock_guard Lock(Mutex);
  return !Share || (balance() > 0 &&
                    Books.on(Cost::Profiles) < Part * *Share * (now() - Began));
}

bool Ledger::grants(const void *Bidder, double Value, double Time,
                    double Credit) {
  if (!Share)
    return true;
  std::lock_guard Lock(Mutex);
  Bids.erase(Bidder);
  double Left = balance() + Credit - Time, Present = now();
  for (auto It = Bids.begin(); Left >= 0 && It != Bids.end(); ++It)
    if (It->second.Expires < Present)
      Bids.erase(It);
    else if (It->second.Value > Value)
      Left -= It->second.Time;
  if (Left < 0)
    Bids[Bidder] = {Value, Time, Present + ShortestBid + elapsed() / 10};
  return Left >= 0;
}

double Ledger::credit() const {
  constexpr double MostForLooks = 300;
  std::lock_guard Lock(Mutex);
  return std::min(Books.on(Cost::Watching) + Books.on(Cost::Events),
                  MostForLooks * static_cast<double>(Books.Kernels)) +
         Books.on(Cost::StartUp) - forgiven() +
         (IsFirstRun ? compileCost() : 0);
}

double Ledger::rest(double Credit) const {
  constexpr double Plenty = 5'000;
  constexpr double IfRich = 3'000, IfSolvent = 8'000, IfInDebt = 30'000;
  if (!Share)
    return 0;
  std::lock_guard Lock(Mutex);
  double Left = balance() + Credit;
  return Left < 0 ? IfInDebt : Left < Plenty ? IfSolvent : IfRich;
}

double Ledger::loadPrice() const {
  std::lock_guard Lock(Mutex);
  return LoadTime / Loads;
}

double Ledger::compilePrice(double Time) const {
  return SlowdownByWorker * hostShare() * Time;
}

double Ledger::hostShare() const {
  std::lock_guard Lock(Mutex);
  return starved();
}

double Ledger::work() const {
  std::lock_guard Lock(Mutex);
  return Books.Work;
}

bool Ledger::mayHold() const {
  std::lock_guard Lock(Mutex);
  return !Books.HoldingHurts;
}

Account Ledger::account() const {
  std::lock_guard Lock(Mutex);
  Account Result = Books;
  Result.Elapsed = now() - Began;
  Result.Saved = saved();
  Result.Spent[static_cast<size_t>(Cost::Compiles)] = compileCost();
  // A GPU that runs dry before the next wait feels all delays until then.
  double Unfelt = 1 - starved();
  Result.Hidden = Unfelt * sum_of(Hidden);
  for (auto [Spent, Behind] : zip_equal(Result.Spent, Hidden))
    Spent = std::max(Spent - Unfelt * Behind, 0.0);
  return Result;
}

} // namespace jitspec
