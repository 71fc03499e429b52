// Before each timed launch the copy is written anew. That leaves in the caches
// about what a kernel that produced those arrays would leave.

#include "Replayer.h"
#include "ForeignCode.h"
#include "Guard.h"
#include <thread>

using namespace llvm;

namespace jitspec {

/// Few enough that losers leave before they have had many turns.
static constexpr unsigned TurnsAtOnce = 32;

bool Replayer::wants(const Launch &L) const {
  return Possible && !L.InGraph && Policy.isThorough() &&
         !Target.Original.Beside->mayWaitForHost() &&
         !findUnseenStreamCalls().Waits;
}

std::unique_ptr<Rehearsal> Replayer::copy(const Launch &L) {
  std::unique_ptr<Rehearsal> Copy;
  if (Error E = Rehearsal::prepare(L, Target.Kernel).moveInto(Copy)) {
    Possible = false;
    News.log("cannot replay", toString(std::move(E)));
  }
  return Copy;
}

std::optional<double> Replayer::time(const Launch &L) {
  std::unique_ptr<Rehearsal> Copy = copy(L);
  if (!Copy)
    return std::nullopt;
  std::optional<double> Time = Timer.await(
      L.Stream, [&] { return Copy->reset(); },
      [&] { return Copy->launch(Generic); });
  Copy->release(L.Stream);
  driver().StreamSynchronize(L.Stream);
  return Time;
}

/// Holds the stream while the host queues the turns, so that no time includes
/// the host's.
static void plug(CUstream Stream) {
  driver().LaunchHostFunc(
      Stream,
      [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); },
      nullptr);
}

/// Returns whether there were any.
bool Replayer::runTurns(const Rehearsal &Copy, const Launch &L, size_t Shape) {
  CUstream Stream = L.Stream;
  uint32_t Kind = kindOfLaunch(Target.Kernel, takeSample(L, Target.Kernel));
  unsigned Turns = 0;
  for (; Turns < TurnsAtOnce; ++Turns) {
    std::optional<Tuner::Step> Turn = Policy.replay(Shape, Kind);
    if (!Turn)
      break;
    if (!Turns)
      plug(Stream);
    Variant *Code = Turn->Trial ? Variants.get(Shape, Turn->Trial) : &Generic;
    std::optional<Stopwatch> Watch = Turn->Timed ? Timer.begin() : std::nullopt;
    Possible &=
        Copy.reset() && (!Turn->Timed || (Watch && Watch->start(Stream)));
    bool Ran = Possible && Copy.launch(*Code);
    if (Turn->Timed)
      Timer.end(*Turn, Watch, Ran && Watch->stop(Stream));
    if (Possible && !Ran && Turn->Trial)
      Policy.Contests[Shape].refuse(Turn->Trial);
    else if (!Ran)
      Possible = false;
    if (!Possible)
      break;
  }
  Possible &= !driver().StreamSynchronize(Stream);
  Timer.collect();
  return Turns && Possible;
}

/// A kernel that differs from itself has a race, and cannot be compared.
void Replayer::verify(const Rehearsal &Copy, CUstream Stream, size_t Shape) {
  auto Differs = [&](Variant &Code) {
    return Copy.runBoth(Code, Generic) &&
           expectedToOptional(Copy.difference(Stream)).value_or(std::nullopt);
  };
  Contest &C = Policy.Contests[Shape];
  uint32_t Best = C.favourite();
  if (!Best || Target.Kernel.Touched.SumsAtomically ||
      !Differs(*Variants.get(Shape, Best)) || Differs(Generic))
    return;
  News.dismiss(C, Best, {DropReason::Differs});
}

void Replayer::race(const Launch &L, size_t Shape,
                    function_ref<void()> Supply) {
  Contest &C = Policy.Contests[Shape];
  auto GoesOn = [&] { return C.canReplay() && !Policy.yields(Shape); };
  std::unique_ptr<Rehearsal> Copy = GoesOn() ? copy(L) : nullptr;
  if (!Copy)
    return;
  uint32_t Verified = C.favourite();
  for (bool Went = true; Went && GoesOn() && wants(L);) {
    size_t Known = C.shape().Trials.size();
    driver().StreamSynchronize(L.Stream);
    Supply();
    double Start = Policy.Part.Books.now();
    // If all its new variants were dropped untimed, it has already gone on.
    Went = runTurns(*Copy, L, Shape) || C.shape().Trials.size() > Known;
    Policy.noteSearch(Policy.Part.Books.now() - Start);
  }
  if (C.favourite() != Verified)
    verify(*Copy, L.Stream, Shape);
  Copy->release(L.Stream);
  driver().StreamSynchronize(L.Stream);
}

} // namespace jitspec
