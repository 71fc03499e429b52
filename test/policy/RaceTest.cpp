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

  void runAfresh(int Seed, int Runs, int Launches,
                 const TunerOptions &Options) {
    Random.seed(Seed);
    Stored.Shapes.clear();
    while (Runs--) {
      start(Options);
      launchMany(Launches);
      exit();
    }
  }

  /// In how many of 100 programs a variant leads after three runs. One of
  /// them has the \p Gain, and then no other counts.
  int leads(double Generic, double Gain, int Launches) {
    Time = [=](uint32_t Trial) {
      return Trial == 2 ? Generic / Gain : Generic;
    };
    int Led = 0;
    for (int Seed = 0; Seed < 100; ++Seed) {
      runAfresh(Seed, /*Runs=*/3, Launches, {});
      uint32_t Best = Stored.Shapes.at(0).best();
      Led += Gain > 1 ? Best == 2 : Best != 0;
    }
    return Led;
  }

  /// With no budget, and a gain that is small beside the noise.
  void expectDecided(int Runs, int Launches, const TunerOptions &Options) {
    Share.reset();
    Time = [](uint32_t Trial) { return Trial ? 470 : 500; };
    for (int Seed = 0; Seed < 20; ++Seed) {
      runAfresh(Seed, Runs, Launches, Options);
      EXPECT_FALSE(Stored.isUndecided()) << Seed;
    }
  }
};

TEST_F(Erratic, EqualKernelsNearlyAlwaysDraw) {
  EXPECT_LE(leads(500, 1, 1'000), 3);
  EXPECT_LE(leads(3'000, 1, 200), 3);
  EXPECT_LE(leads(20'000, 1, 200), 3);
}

TEST_F(Erratic, AGainOfTheSizeOfTheSpreadIsMostlyFound) {
  EXPECT_GE(leads(500, 1.15, 1'000), 60);
  EXPECT_GE(leads(3'000, 1.15, 200), 50);
}

TEST_F(Erratic, ALongSearchSeldomLosesARealLeader) {
  Noise = 1;
  Time = [](uint32_t Trial) { return Trial ? 3'000 / 1.18 : 3'000; };
  int Led = 0, Lost = 0;
  for (int Seed = 0; Seed < 100; ++Seed) {
    Random.seed(Seed);
    Stored.Shapes.clear();
    bool HasLed = false;
    for (int Run = 0; Run < 6; ++Run) {
      start({.SearchUntil = 1e9});
      for (int Stretch = 0; Stretch < 10; ++Stretch) {
        launchMany(20);
        HasLed |= Policy->Contests.at(0).favourite() != 0;
      }
      exit();
    }
    Led += HasLed;
    Lost += HasLed && !Stored.Shapes[0].best();
  }
  EXPECT_GE(Led, 40);
  EXPECT_LE(Lost, 3);
}

TEST_F(Erratic, ARunOffDoesNotKeepAShortProgramUndecided) {
  expectDecided(/*Runs=*/6, /*Launches=*/20, {.OnlyRecipe = Recipe()});
}

TEST_F(Erratic, NorOneThatNeverWaits) {
  Synchronizes = false;
  expectDecided(/*Runs=*/10, /*Launches=*/300, {});
}

/// Returns the winner, and how often the generic kernel was timed.
std::pair<uint32_t, size_t> race(Heat Round,
                                 std::function<double(uint32_t, size_t)> Time) {
  Dice Random;
  std::array<size_t, 3> Timings{};
  while (!Round.winner())
    if (Heat::Choice Turn = Round.next(Random, /*MayRisk=*/true).value();
        Turn.Timed)
      Round.report(Turn.Trial, Time(Turn.Trial, Timings[Turn.Trial]++));
  return {Round.winner().value(), Timings[0]};
}

TEST(Heat, ALeaderThatIsStillAheadNeedsNoRunOff) {
  auto Time = [](uint32_t Trial, size_t Number) {
    return (Trial ? 2'800.0 : 3'000.0) +
           300.0 * static_cast<double>(Number % 4);
  };
  Shape S{.Trials = {{}, {Recipe()}}, .Typical = 3'000, .Spread = 0.1};
  EXPECT_GT(race({S, {0, 1}, false, nullptr}, Time).second, 8U);
  S.Leader = 1;
  EXPECT_EQ(race({S, {0, 1}, false, nullptr}, Time), std::pair(1U, size_t{8}));
}

TEST(Heat, ALeaderOutlastsAVariantWhoseFirstTimesWereLucky) {
  auto Time = [](uint32_t Trial, size_t Number) {
    const double Least[] = {3'000, 2'800, Number < 8 ? 2'700.0 : 3'400.0};
    return Least[Trial] + 300.0 * static_cast<double>(Number % 4);
  };
  Shape S{.Trials = {{}, {Recipe()}, {Recipe()}}, .Typical = 3'000};
  S.Leader = 1;
  EXPECT_EQ(race({S, {0, 1, 2}, false, nullptr}, Time).first, 1U);
}

TEST(Heat, NoisyTimesOfEarlierHeatsAreAddedTo) {
  auto Timings = [](double Step) {
    auto Time = [=](uint32_t, size_t Number) {
      return 3'000 + Step * static_cast<double>(Number % 4);
    };
    Shape S{.Trials = {{}, {Recipe()}}, .Typical = 3'000};
    for (size_t Number = 0; Number < 8; ++Number)
      S.Trials[0].Times.push_back(Time(0, Number));
    return race({S, {0, 1}, /*KeepTimes=*/true, nullptr}, Time).second;
  };
  EXPECT_GE(Timings(300), 7U);
  EXPECT_EQ(Timings(3), 0U);
}

TEST(Heat, AKernelsSpreadIsNotThatOfItsGraph) {
  Shape S{.Trials = {{}, {Recipe()}}, .Typical = 12'000, .Spread = 0.01};
  auto Time = [](uint32_t Trial, size_t) { return Trial ? 97e3 : 100e3; };
  EXPECT_EQ(race({S, {0, 1}, false, &S}, Time).first, 1U);
}

} // namespace
