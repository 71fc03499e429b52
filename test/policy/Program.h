// Drives the policy with a model of a program and a GPU, and no CUDA.

#ifndef JITSPEC_TEST_POLICY_PROGRAM_H
#define JITSPEC_TEST_POLICY_PROGRAM_H

#include "Tuner.h"
#include "gtest/gtest.h"
#include <random>

namespace jitspec {

enum : uint8_t { Pointer, Size, Scale, Unused };

inline KernelInfo makeKernel() {
  KernelInfo K;
  K.Name = "kernel";
  K.ParamSizes = {8, 4, 4, 4};
  K.Fields = {{Pointer, 0, 8, FieldKind::Pointer},
              {Size, 0, 4, FieldKind::Integer, {Role::LoopBound}, 100},
              {Scale, 0, 4, FieldKind::Float, {Role::Arithmetic}, 5},
              {Unused, 0, 4, FieldKind::Integer}};
  K.BlockWeight = 10;
  K.HasLoops = true;
  return K;
}

class Program : public testing::Test {
protected:
  using Method = TunerOptions::Method;
  static constexpr double LoadTime = 300;

  void start(TunerOptions Options = {}) {
    Policy.reset();
    Now = 0;
    AsksAt = 0;
    Books.emplace(Share, 0, [this] { return Now; });
    Books->addKernel();
    Policy.emplace(Kernel, Stored, std::move(Options), *Books);
    Queue.clear();
  }

  /// Variants arrive at once, and are loaded as soon as they may be.
  void supply(Contest &C) {
    for (uint32_t Trial : C.earned())
      C.moveTo(Trial, Contest::Stage::Ordered);
    for (uint32_t Trial = 1; Trial < C.shape().Trials.size(); ++Trial)
      if (C.stage(Trial) == Contest::Stage::Ordered && Trial <= Compiled &&
          C.admits(Trial)) {
        Ledger::Meter Loading(*Books, Cost::Loads);
        Now += LoadTime;
        C.moveTo(Trial, Contest::Stage::Loaded);
      }
  }

  /// Returns the trial that ran.
  uint32_t launch(uint64_t N, uint64_t Factor = 1, uint64_t Address = 0x1000) {
    Sample S{{}, {Threads, 1, 1}, {4, 1, 1}};
    const uint64_t Values[] = {Address, N, Factor,
                               Rough << 10 | (Random() & 0x3ff)};
    for (const Field &F : Kernel.Fields)
      S.Fields.push_back(
          {F.Param, 0, F.Size, FieldFact::fullMask(F.Size), Values[F.Param]});
    Policy->propose(false);
    Tuner::Step Step;
    if (std::optional<size_t> Match = match(S)) {
      Contest &C = Policy->Contests[*Match];
      if (Share)
        Policy->reconsider(*Match);
      supply(C);
      if (std::optional<Lookout::Alarm> Alarm = C.rest().Alarm;
          Alarm && Now > Alarm->NotBefore && Now - Launched > Alarm->Pause) {
        C.noteAlarm();
        AsksAt = 0;
      }
      bool Asks = !Rests || C.launches() >= AsksAt;
      std::optional<Tuner::Step> Turn =
          Asks ? Policy->next(*Match, Graph, 1, kindOfLaunch(Kernel, S))
               : std::nullopt;
      Step = Turn.value_or(Tuner::Step{{C.favourite()}});
      if (!Turn)
        C.count(1, Step.Trial);
      if (Asks)
        AsksAt = C.launches() + C.rest().Launches;
    } else {
      Step = Policy->watch(S);
      ++Unmatched;
    }
    Launched = Now;
    Now += Time(Step.Trial) * Work;
    if (Step.Timed) {
      ++Timings;
      Now += Ledger::TimingCost;
      Books->spend(Cost::Events, Ledger::TimingCost);
      Queue.emplace_back(Step, Work);
    }
    if (Synchronizes)
      synchronize();
    return Step.Trial;
  }

  /// Returns how long that took.
  double launchMany(int Count, uint64_t N = 64) {
    double Start = Now;
    while (Count--)
      launch(N);
    return Now - Start;
  }

  void synchronize() {
    std::uniform_real_distribution<double> Jitter(1, 1 + Noise);
    for (const auto &[Step, Factor] : std::exchange(Queue, {}))
      Policy->report(Step, Time(Step.Trial) * Factor * Jitter(Random) +
                               (Step.Heat ? RestOfGraph : 0));
  }

  void exit() {
    synchronize();
    for (Contest &C : Policy->Contests)
      C.conclude();
    Policy->propose(true);
    Stored = llvm::cantFail(readProfile(writeProfile(Policy->profile())));
  }

  std::optional<size_t> match(const Sample &S) const {
    for (auto [Index, C] : llvm::enumerate(Policy->Contests))
      if (const Facts &Assumed = C.shape().Assumed;
          !C.Abandoned && (!Assumed.Block.X || Assumed.Block.X == S.Block.X) &&
          llvm::all_of(Assumed.Fields, [&](const FieldFact &F) {
            return (S.Fields[F.Param].Bits & F.Mask) == F.Bits;
          }))
        return Index;
    return std::nullopt;
  }

  KernelInfo Kernel = makeKernel();
  Profile Stored{"kernel", "key", "gpu", {90}};
  std::optional<double> Share;
  std::optional<Ledger> Books;
  std::optional<Tuner> Policy;
  std::vector<std::pair<Tuner::Step, double>> Queue; ///< Each with its Work.
  std::function<double(uint32_t)> Time = [](uint32_t Trial) {
    return Trial == 2 ? 60 : 100;
  };
  double Now = 0, Launched = 0, Noise = 0.01, RestOfGraph = 0;
  double Work = 1;    ///< Multiplies the time of the next launches.
  uint64_t Rough = 4; ///< The leading bits of the field that keeps changing.
  const void *Graph = nullptr;
  uint32_t Threads = 128;
  uint32_t Compiled = UINT32_MAX; ///< The last trial whose compile has ended.
  bool Synchronizes = true;
  bool Rests = false; ///< Launches of its one shape pass when they may.
  uint64_t AsksAt = 0;
  unsigned Timings = 0, Unmatched = 0;
  std::mt19937 Random{1};
};

} // namespace jitspec

#endif
