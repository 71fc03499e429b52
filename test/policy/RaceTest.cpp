// Races among launches whose times differ by more than most variants gain.

#include "Program.h"

using namespace jitspec;

namespace {

class Erratic : public Program {
protected:
  Erratic() {
    Share = 0.01;
    Noise = 0.6;
  }

  /// In how many of 100 programs a variant leads after three runs. One of
  /// them has the \p Gain, and then no other counts.
  int leads(double Generic, double Gain, int Launches) {
    Time = [=](uint32_t Trial) {
      return Trial == 2 ? Generic / Gain : Generic;
    };
    int Led = 0;
    for (int Seed = 0; Seed < 100; ++Seed) {
      Random.seed(Seed);
      Stored.Shapes.clear();
      for (int Run = 0; Run < 3; ++Run) {
        start();
        launchMany(Launches);
        exit();
      }
      uint32_t Best = Stored.Shapes.at(0).best();
      Led += Gain > 1 ? Best == 2 : Best != 0;
    }
    return Led;
  }
};

TEST_F(Erratic, EqualKernelsNearlyAlwaysDraw) {
  EXPECT_LE(leads(500, 1, 1'000), 2);
  EXPECT_LE(leads(3'000, 1, 200), 6);
  EXPECT_LE(leads(20'000, 1, 200), 6);
}

TEST_F(Erratic, AGainOfTheSizeOfTheSpreadIsMostlyFound) {
  EXPECT_GE(leads(500, 1.15, 1'000), 70);
  EXPECT_GE(leads(3'000, 1.15, 200), 70);
}

TEST_F(Erratic, ARunOffDoesNotKeepAShortProgramUndecided) {
  Share.reset();
  Time = [](uint32_t Trial) { return Trial ? 470 : 500; };
  for (int Seed = 0; Seed < 20; ++Seed) {
    Random.seed(Seed);
    Stored.Shapes.clear();
    for (int Run = 0; Run < 4; ++Run) {
      start({.OnlyRecipe = Recipe()});
      launchMany(20);
      exit();
    }
    EXPECT_FALSE(Stored.isUndecided()) << Seed;
  }
}

} // namespace
