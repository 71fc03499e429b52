// Races among launches that differ in their work.

#include "Program.h"

using namespace jitspec;

namespace {

class Passes : public Program {
protected:
  /// Runs through \p Works again and again. An argument tells them apart.
  void run(llvm::ArrayRef<double> Works, int Launches) {
    start();
    cycle(Works, Launches);
    exit();
  }
  void cycle(llvm::ArrayRef<double> Works, int Launches, size_t FirstKind = 0) {
    for (int Launch = 0; Launch < Launches; ++Launch) {
      size_t Pass = Launch % Works.size(), Kind = FirstKind + Pass;
      Work = Works[Pass];
      Rough = (4 + Kind % 4) << Kind / 4;
      launch(64);
    }
  }

  void reset(int Seed, double Generic, double Gain) {
    Random.seed(Seed);
    Stored.Shapes.clear();
    Time = [=](uint32_t Trial) { return Generic / (Trial == 2 ? Gain : 1); };
  }
  std::optional<uint32_t> winner() const { return Stored.Shapes.at(0).Winner; }
};

TEST_F(Passes, ASmallGainIsFoundAndMeasured) {
  for (double Generic : {100, 500, 5'000})
    for (bool Waits : {true, false}) {
      reset(0, Generic, 1.05);
      Synchronizes = Waits;
      for (int Run = 0; Run < 6; ++Run)
        run({1, 3, 0.5, 1.7, 2.2}, 200);
      ASSERT_EQ(winner(), 2U) << Generic << ' ' << Waits;
      const Shape &S = Stored.Shapes[0];
      EXPECT_NEAR(saving(S) / S.Typical, 0.05, 0.012);
    }
}

TEST_F(Passes, EqualKernelsDraw) {
  Noise = 0.05;
  for (int Seed = 0; Seed < 20; ++Seed) {
    reset(Seed, 200, 1);
    run({1, 3, 0.5, 1.7, 2.2, 0.9, 1.3}, 5'000);
    EXPECT_EQ(winner(), 0U) << Seed;
  }
}

TEST_F(Passes, KindsThatComeOnceARunAreRemembered) {
  reset(0, 5'000, 1.1);
  for (int Run = 0; Run < 6; ++Run)
    run({1, 1.3, 1.6, 2, 2.4, 2.8, 1.1, 1.5, 1.9, 2.3}, 10);
  EXPECT_EQ(winner(), 2U);
}

TEST_F(Passes, LaunchesWithLittleWorkDoNotDecide) {
  // The variant is better only at those.
  reset(0, 2'000, 1);
  Time = [&](uint32_t Trial) {
    return !Trial ? 2'000 : Work < 1 ? 1'000 : 2'100;
  };
  run({0.1, 0.1, 0.1, 4}, 1'000);
  EXPECT_EQ(winner(), 0U);
}

TEST_F(Passes, KindsThatTakeTheSameTimeAreNotScaled) {
  reset(0, 200, 1.5);
  run({1, 1, 1, 1}, 1'000);
  EXPECT_EQ(winner(), 2U);
  EXPECT_FALSE(Stored.Shapes[0].Kinds.apply());
}

TEST_F(Passes, TimesOfAReplayAreScaledToo) {
  reset(0, 2'000, 1);
  Compiled = 1;
  run({1, 3}, 100);
  double Par = Stored.Shapes.at(0).Kinds.Par;
  ASSERT_GT(Par, 0);

  // Else a later live time would seem to gain by its scale alone.
  Compiled = UINT32_MAX;
  start();
  supply(Policy->Contests[0]);
  constexpr uint32_t NewKind = 7;
  int Turns = 0;
  while (std::optional<Tuner::Step> Turn = Policy->replay(0, NewKind)) {
    ASSERT_LT(++Turns, 1'000);
    if (Turn->Timed)
      Policy->report(*Turn, 5 * Par);
  }
  exit();
  EXPECT_EQ(winner(), 0U);
  ASSERT_FALSE(Stored.Shapes[0].Trials[2].Times.empty());
  for (double Scaled : Stored.Shapes[0].Trials[2].Times)
    EXPECT_NEAR(Scaled, Par, 1);
}

TEST_F(Passes, TimesFromBeforeTheScalingAreForgotten) {
  reset(0, 2'000, 1);
  Compiled = 1;
  run({1}, 100);
  ASSERT_FALSE(Stored.Shapes.at(0).Kinds.apply());
  // It is not loaded in the run in which the scaling begins.
  Stored.Shapes[0].Trials[2].Times = {700, 700};
  Stored.Shapes[0].Trials[1].Dropped.reset();
  Stored.Shapes[0].Trials[1].Times.clear();
  run({1, 0.6}, 100);
  ASSERT_TRUE(Stored.Shapes[0].Kinds.apply());
  EXPECT_TRUE(Stored.Shapes[0].Trials[2].Times.empty());
}

TEST_F(Passes, AWinnerIsStillCheckedWhenAllKindsAreNew) {
  reset(0, 200, 1.5);
  start();
  cycle({1, 3, 2}, 600);
  const Contest &C = Policy->Contests.at(0);
  ASSERT_EQ(C.favourite(), 2U);
  Time = [](uint32_t Trial) { return Trial ? 400 : 200; };
  cycle({1, 3, 2}, 600, /*FirstKind=*/4);
  EXPECT_EQ(C.favourite(), 0U);
}

TEST_F(Passes, TheAccountFollowsTheMixOfKinds) {
  Share = 0.01;
  Rests = true;
  reset(0, 2'000, 1.25);
  run({1, 2}, 1'000);
  ASSERT_EQ(winner(), 2U);
  start();
  cycle({4, 6, 0.5, 0.5, 4}, 2'000, /*FirstKind=*/2);
  constexpr double Generic = 2'000 * 3 * 2'000;
  Account Run = Books->account();
  EXPECT_NEAR(Run.Work, Generic, 0.1 * Generic);
  EXPECT_NEAR(Run.Saved, Generic - Now, 0.15 * (Generic - Now));
}

TEST(Handicaps, OneSlowLaunchDoesNotSetTheScaleOfAFrequentKind) {
  Handicaps Kinds;
  Kinds.scale(1, 15'000, /*IsGeneric=*/true, 6'000);
  Kinds.scale(2, 4'000, /*IsGeneric=*/true, 6'000);
  ASSERT_TRUE(Kinds.beginGauging(1, 6'000));
  Kinds.scale(1, 6'000, /*IsGeneric=*/true, 6'000);
  EXPECT_FALSE(Kinds.beginGauging(1, 6'000));
  EXPECT_EQ(Kinds.scale(1, 5'000, /*IsGeneric=*/false, 6'000), 5'000);
}

TEST(Handicaps, TooManyKindsEndTheScaling) {
  Handicaps Kinds;
  for (uint32_t Kind = 0; Kind < 1'000; ++Kind)
    Kinds.scale(Kind, 1'000 + 100 * Kind, /*IsGeneric=*/true, 1'000);
  EXPECT_LT(Kinds.Entries.size(), 100U);
  EXPECT_FALSE(Kinds.beginGauging(5'000, 1'000));
  EXPECT_EQ(Kinds.scale(5'000, 7, /*IsGeneric=*/false, 1'000), 7);
}

} // namespace
