// Races among launches that differ in their work.

#include "Program.h"

using namespace jitspec;

namespace {

class Passes : public Program {
protected:
  /// Runs through \p Works again and again. An argument tells them apart.
  void run(llvm::ArrayRef<double> Works, int Launches) {
    start();
    for (int Launch = 0; Launch < Launches; ++Launch) {
      size_t Pass = Launch % Works.size();
      Work = Works[Pass];
      Rough = (4 + Pass % 4) << Pass / 4;
      launch(64);
    }
    exit();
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

TEST(Handicaps, TooManyKindsEndTheScaling) {
  Handicaps Kinds;
  for (uint32_t Kind = 0; Kind < 1'000; ++Kind)
    Kinds.scale(Kind, 1'000 + 100 * Kind, /*IsGeneric=*/true, 1'000);
  EXPECT_LT(Kinds.Entries.size(), 100U);
  EXPECT_FALSE(Kinds.beginGauging(5'000, 1'000));
  EXPECT_EQ(Kinds.scale(5'000, 7, /*IsGeneric=*/false, 1'000), 7);
}

} // namespace
