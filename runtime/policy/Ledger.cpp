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
  return Share.value_or(0) * MeteredPart * earning() +
         ReinvestedPart * saved() - Books.spent() + Books.on(Cost::Hooks) +
         forgiven();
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
         Books.on(Cost::StartUp) - forgiven();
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
  Result.Hidden = sum_of(Hidden);
  for (auto [Spent, Unfelt] : zip_equal(Result.Spent, Hidden))
    Spent = std::max(Spent - Unfelt, 0.0);
  return Result;
}

} // namespace jitspec
