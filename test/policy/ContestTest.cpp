// What a race may cost, and what becomes of its winner.

#include "Program.h"

using namespace jitspec;

namespace {

class Budgeted : public Program {
protected:
  Budgeted() { Share = 0.01; }
};

TEST_F(Budgeted, SlowVariantsCostAboutOnePercent) {
  for (double Generic : {20, 300, 5'000, 40'000}) {
    Time = [=](uint32_t Trial) { return Generic * (Trial ? 1.5 : 1); };
    start();
    int Count = static_cast<int>(2e6 / Generic);
    EXPECT_LE(launchMany(Count), 1.012 * Count * Generic) << Generic;
  }
}

TEST_F(Budgeted, AFirstRunGetsMostOfTheGainAndItsAccountIsRight) {
  start();
  double Gain = 20'000 * 100 - launchMany(20'000);
  EXPECT_GE(Gain, 0.9 * 20'000 * 40);
  Account Run = Books->account();
  EXPECT_NEAR(Run.Saved - Run.spent(), Gain, Gain * 0.05);
}

TEST_F(Budgeted, CompilesThatSlowTheHostAreRationed) {
  constexpr double CompileTime = 800'000;
  Time = [](uint32_t) { return 3'000; };
  auto Variants = [&](bool HostBound) {
    start();
    for (int Launch = 0; Launch < 500; ++Launch) {
      Books->noteStream(HostBound);
      Now += 3'000;
      launch(64);
      for (Contest &C : Policy->Contests)
        C.noteCompiled(1, CompileTime);
    }
    return countVariants(Policy->shape(0).Trials);
  };
  EXPECT_GE(Variants(/*HostBound=*/false), 10U);
  EXPECT_LE(Variants(/*HostBound=*/true), 3U);
}

TEST_F(Budgeted, ACompileThatIsLongerThanARunIsStillOrdered) {
  Time = [](uint32_t Trial) { return Trial == 3 ? 1'800 : 3'000; };
  start();
  for (int Launch = 0; Launch < 160; ++Launch) {
    Books->noteStream(/*WasIdle=*/true);
    Now += 3'000;
    launch(64);
    for (Contest &C : Policy->Contests) {
      C.noteCompiled(1, 4e6);
      // An order that has come to nothing is not under way.
      if (C.stage(2) == Contest::Stage::Idle && !C.shape().Trials[2].Dropped) {
        C.moveTo(2, Contest::Stage::Ordered);
        C.drop(2, {DropReason::SameCode});
      }
    }
  }
  EXPECT_EQ(Policy->shape(0).best(), 3U);
}

TEST_F(Budgeted, AShapeThatInheritsLaunchesIsBookedWithTheirTime) {
  Time = [](uint32_t) { return 6'000; };
  Compiled = 0;
  start();
  launchMany(20);
  for (uint64_t Step = 0; Step < 300; ++Step) {
    Work = 1;
    launchMany(3);
    Work = 0.2;
    launch(1'000 + Step);
  }
  ASSERT_TRUE(Policy->Contests.at(0).Abandoned);
  EXPECT_NEAR(Books->work(), Now, 0.1 * Now);
}

TEST_F(Budgeted, AShapeThatFollowsAnotherHasItsOwnTime) {
  Time = [](uint32_t) { return 6'000; };
  Compiled = 0;
  start();
  launchMany(500);
  Work = 0.2;
  for (uint64_t Step = 0; Step < 300; ++Step)
    launch(1'000 + Step);
  ASSERT_TRUE(Policy->Contests.at(0).Abandoned);
  EXPECT_NEAR(Policy->shape(1).Typical, 1'200, 20);
}

TEST_F(Budgeted, AProfileThatIsSavedBeforeTheEndCountsItsLaunches) {
  start();
  launchMany(500);
  EXPECT_EQ(Policy->profile().Launches, 500U);
  Policy->addLaunches(510);
  EXPECT_EQ(Policy->profile().Launches, 510U);
}

TEST_F(Budgeted, AClockThatVariantsHaveLoweredInflatesNoSaving) {
  Time = [&](uint32_t Trial) { return Trial ? 250 : Now < 2e5 ? 800 : 1080; };
  for (int Run = 0; Run < 2; ++Run) {
    start();
    double Gain = 20'000 * 800 - launchMany(20'000);
    EXPECT_NEAR(Books->account().Saved, Gain, Gain * 0.15) << Run;
    EXPECT_GT(Policy->shape(0).Typical, 1'000);
    exit();
  }
  // Nor are the variants of earlier heats made to look slower.
  for (const Trial &T : llvm::drop_begin(Stored.Shapes[0].Trials))
    EXPECT_TRUE(T.Times.empty() || estimate(T.Times).Time < 260);
}

TEST_F(Budgeted, WorkThatHasGrownKeepsItsSaving) {
  // A small gain on a little more work, and a large one on much more.
  for (auto [Variant, Growth] : {std::pair(950, 1.25), std::pair(250, 2.0)}) {
    Time = [=](uint32_t Trial) { return Trial ? Variant : 1'000; };
    Work = 1;
    start();
    launchMany(200);
    Work = Growth;
    double Before = Books->account().Saved;
    launchMany(50'000);
    double Gain = 50'000 * (1'000 - Variant) * Growth;
    EXPECT_NEAR(Books->account().Saved - Before, Gain, Gain * 0.12) << Variant;
  }
}

TEST_F(Budgeted, ALongRunFindsWhatNoFirstRecipeHas) {
  Time = [&](uint32_t Trial) {
    return Trial && Policy->shape(0).Trials[Trial].Recipe->Narrow ? 80 : 100;
  };
  start();
  launchMany(3'000);
  EXPECT_EQ(launch(64), 0U);
  EXPECT_LT(launchMany(100'000), 0.85 * 100'000 * 100);
  EXPECT_TRUE(Policy->shape(0).Winner);
}

TEST_F(Budgeted, LaunchesThatAreLongButManyEarnMovesToo) {
  Time = [&](uint32_t Trial) {
    return Trial && Policy->shape(0).Trials[Trial].Recipe->Narrow ? 8e4 : 1e5;
  };
  start();
  EXPECT_LT(launchMany(2'000), 0.9 * 2'000 * 1e5);
}

TEST_F(Budgeted, AShapeWhoseVariantWentWrongEarnsNoMoves) {
  for (DropReason Why : {DropReason::Faulted, DropReason::Differs}) {
    Compiled = 0;
    start();
    launchMany(100);
    size_t First = Policy->shape(0).Trials.size();
    for (uint32_t Trial : Policy->shape(0).neededTrials())
      Policy->Contests[0].drop(Trial, {Why});
    launchMany(30'000);
    EXPECT_EQ(Policy->shape(0).Trials.size(), First);
  }
}

TEST_F(Budgeted, ALaterRunGoesOnWithASearchThatAFailureEnded) {
  Time = [&](uint32_t Trial) {
    return !Trial                                          ? 100
           : Policy->shape(0).Trials[Trial].Recipe->Narrow ? 70
                                                           : 90;
  };
  start();
  launchMany(2'000);
  ASSERT_TRUE(Policy->shape(0).Winner);
  Compiled = Policy->shape(0).Trials.size() - 1;
  while (Policy->shape(0).Winner)
    launch(64);
  Policy->Contests[0].drop(Compiled + 1, {DropReason::Failure, "no worker"});
  Compiled = UINT32_MAX;
  launchMany(30'000);
  exit();

  const Profile Begun = Stored;
  start();
  for (int I = 0; I < 100'000 && Time(Policy->shape(0).best()) > 70; ++I)
    launch(64);
  Profile Saved = mergeProfiles(Begun, Begun, Policy->profile());
  EXPECT_EQ(Time(Saved.Shapes.at(0).best()), 70);
}

TEST_F(Budgeted, AShortKernelEarnsNoUntriedMoves) {
  Time = [](uint32_t) { return 20; };
  start();
  launchMany(20'000);
  size_t First = Policy->shape(0).Trials.size();
  launchMany(200'000);
  EXPECT_EQ(Policy->shape(0).Trials.size(), First);
}

TEST_F(Budgeted, AZigzagSavesWhatItsProbesShow) {
  Kernel.Reversible = true;
  double Generic = 100, Zigzag = 60;
  Time = [&](uint32_t Trial) {
    return Trial || Policy->Part.AfterBackwards ? Zigzag : Generic;
  };
  start({.OnlyRecipe = Recipe{.Zigzag = 1}});
  launchMany(2'000);
  Generic = 90, Zigzag = 75;
  auto Saves = [&](int Launches) {
    double Before = Policy->Part.Saved;
    for (int I = 0; I < Launches; ++I) {
      Policy->Part.AfterBackwards = I % 2;
      launch(64);
    }
    return (Policy->Part.Saved - Before) / Launches;
  };
  Saves(800);
  EXPECT_NEAR(Saves(200), 15, 1);
}

TEST_F(Budgeted, AnOnlyLongLaunchIsNeverGambled) {
  Time = [](uint32_t Trial) { return Trial ? 1e5 : 1e6; };
  for (int Run = 0; Run < 10; ++Run) {
    start();
    Now += 1e9;
    EXPECT_EQ(launch(64), 0U);
    exit();
  }
  EXPECT_TRUE(Stored.isUndecided());
}

TEST_F(Budgeted, AKernelWithATinyShareIsLeftAlone) {
  start();
  Books->addWork(1e9, nullptr);
  launchMany(5'000);
  EXPECT_TRUE(Policy->Contests.empty());
}

TEST_F(Budgeted, AKernelTooShortToTimeIsLeftAlone) {
  Time = [](uint32_t) { return 7; };
  start();
  launchMany(50'000);
  exit();
  EXPECT_TRUE(Stored.Shapes.empty());
  EXPECT_EQ(Stored.Declined.value_or(Decline()).Why, DeclineReason::TooShort);
  EXPECT_LT(Timings, 40U);
}

TEST_F(Budgeted, AShortKernelAmongManyStreamsIsLeftAlone) {
  for (double Generic : {12, 100}) {
    Time = [=](uint32_t Trial) { return Generic * (Trial ? 0.7 : 1); };
    start();
    for (int Launch = 0; Launch < 50'000; ++Launch) {
      Policy->Part.noteNeighbours(Launch % 512);
      launch(64);
    }
    EXPECT_EQ(launch(64) != 0, Generic == 100);
    EXPECT_EQ(Policy->isQuiet(), Generic == 12);
  }
}

TEST_F(Budgeted, AKernelThatOnlyBeganSlowlyIsLeftAlone) {
  double Each = 15;
  Time = [&](uint32_t) { return Each; };
  Compiled = 0;
  start();
  launchMany(500);
  ASSERT_EQ(Policy->Contests.size(), 1U);
  Each = 7;
  Compiled = UINT32_MAX;
  unsigned Before = Timings;
  launchMany(100'000);
  EXPECT_LE(Timings - Before, 4U);
  EXPECT_TRUE(Policy->isQuiet());
}

TEST_F(Budgeted, ARaceInDebtTimesLittleUntilItCanGoOn) {
  Compiled = 0;
  start();
  launchMany(2'000);
  Contest &C = Policy->Contests.at(0);
  C.moveTo(2, Contest::Stage::Loaded);
  Books->spend(Cost::Loads, 8'000);
  unsigned Before = Timings;
  launchMany(3'000);
  EXPECT_LE(Timings - Before, 5U);
  EXPECT_EQ(C.favourite(), 0U);
  launchMany(10'000);
  EXPECT_EQ(C.favourite(), 2U);
}

TEST_F(Program, ASlightWinnerRunsOnlyWhileItsLaunchesAreQueued) {
  start();
  launchMany(500);
  exit();
  Shape &Won = Stored.Shapes.at(0);
  ASSERT_EQ(Won.Winner, 2U);
  Won.Trials[0].Times.assign(5, Won.Typical = 4.4);
  Won.Trials[2].Times.assign(5, 3.9);
  Won.Launches = 100'000;
  Time = [](uint32_t Trial) { return Trial ? 3.9 : 4.4; };
  Share = 0.01;
  start();
  Policy->Part.Stream = this;
  launchMany(5'000);
  EXPECT_EQ(launch(64), 0U);
  EXPECT_TRUE(Policy->isQuiet());
  Policy->Part.noteBacklog(100);
  EXPECT_EQ(launch(64), 2U);
}

TEST_F(Budgeted, AWinnerIsMostlyFoundAmongLaunchesOfManySizes) {
  Noise = 1.2;
  Time = [](uint32_t Trial) { return Trial == 1 ? 39 : Trial == 2 ? 41 : 50; };
  int Found = 0;
  for (int Seed = 0; Seed < 20; ++Seed) {
    Random.seed(Seed);
    Stored.Shapes.clear();
    start();
    launchMany(10'000);
    Found += Policy->Contests.at(0).favourite() != 0;
  }
  EXPECT_GE(Found, 15);
}

TEST_F(Budgeted, AKernelThatBeginsWithShortLaunchesIsTunedLater) {
  auto Long = std::exchange(Time, [](uint32_t) { return 6; });
  start();
  launchMany(1'000);
  Time = [&](uint32_t Trial) { return 10 * Long(Trial); };
  for (uint64_t Launches = 0; Policy->Contests.empty(); ++Launches) {
    ASSERT_LT(Launches, 10'000U);
    uint64_t Rest = Policy->rest();
    Policy->pass(Rest);
    Launches += Rest;
    Now += static_cast<double>(Rest) * Time(0);
    launch(64);
  }
  EXPECT_GT(Policy->shape(0).Typical, 900);
}

TEST_F(Program, ALeaderWithNoChallengerLeftIsTheWinner) {
  Compiled = 1;
  Time = [](uint32_t Trial) { return Trial ? 50 : 100; };
  start();
  launchMany(100);
  exit();
  for (Trial &T : llvm::drop_begin(Stored.Shapes.at(0).Trials, 2))
    T.Dropped = {DropReason::Slower};
  start();
  EXPECT_EQ(Policy->shape(0).Winner, 1U);
}

TEST_F(Budgeted, AWinnerIsLoadedOnlyIfItRepaysTheLoad) {
  Share.reset();
  Time = [](uint32_t Trial) { return Trial == 2 ? 96 : 100; };
  start();
  launchMany(300);
  exit();
  Share = 0.01;
  for (uint32_t First : {2, 0}) {
    start();
    EXPECT_EQ(launch(64), First);
    launchMany(9);
    exit();
  }
  start();
  launchMany(200);
  EXPECT_EQ(launch(64), 2U);
}

TEST_F(Program, TheFirstCompileToEndServesBeforeTheOthers) {
  Time = [](uint32_t Trial) { return std::array{100, 80, 60, 90}[Trial]; };
  Compiled = 1;
  start();
  launchMany(100);
  EXPECT_EQ(launch(64), 1U);
  EXPECT_FALSE(Policy->shape(0).Winner);
  Compiled = UINT32_MAX;
  launchMany(100);
  EXPECT_EQ(Policy->shape(0).Winner, 2U);
}

TEST_F(Program, AProgramThatSpeedsUpDoesNotFavourLateVariants) {
  double Scale = 2;
  Time = [&](uint32_t Trial) { return Scale * (Trial == 1 ? 80 : 100); };
  Compiled = 1;
  start();
  launchMany(100);
  Scale = 1;
  Compiled = UINT32_MAX;
  launchMany(100);
  EXPECT_EQ(Policy->shape(0).Winner, 1U);
}

TEST_F(Program, AGainBelowTheJitterOfALaunchIsADraw) {
  Time = [](uint32_t Trial) { return Trial ? 7.5 : 8; };
  start();
  launchMany(2'000);
  EXPECT_EQ(Policy->shape(0).Winner, 0U);
}

TEST_F(Program, TheGuardCountsAgainstAVariant) {
  Time = [](uint32_t Trial) { return Trial ? 18 : 20; };
  Compiled = 0;
  start();
  launchMany(100);
  Policy->Contests.at(0).GuardTime = 2;
  Compiled = UINT32_MAX;
  launchMany(1'000);
  EXPECT_EQ(Policy->shape(0).Winner, 0U);
}

TEST_F(Program, TheTimesOfAWholeGraphAreStoredAsTheKernels) {
  Graph = this;
  RestOfGraph = 5'000;
  start();
  launchMany(200);
  const Shape &S = Policy->shape(0);
  EXPECT_EQ(S.Winner, 2U);
  EXPECT_NEAR(estimate(S.Trials[0].Times).Time, 100, 2);
  EXPECT_NEAR(saving(S), 40, 2);
}

TEST_F(Program, AWinnerSitsOutWhileTheDataDoNotSuitIt) {
  auto Quiet = Time;
  auto Busy = [](uint32_t Trial) { return Trial ? 1'200.0 : 300.0; };
  start();
  launchMany(1'000);
  Time = Busy;
  EXPECT_LT(launchMany(100), 1.3 * 100 * 300);
  EXPECT_EQ(launch(64), 0U);
  Time = Quiet;
  launchMany(100);
  EXPECT_EQ(launch(64), 2U);
  exit();
  EXPECT_EQ(Stored.Shapes.at(0).Winner, 2U);

  Time = Busy;
  start();
  launchMany(1'000);
  exit();
  EXPECT_EQ(Stored.Shapes.at(0).Winner, 0U);
}

TEST_F(Program, AHeatOnOtherDataDoesNotCostTheLeaderItsPlace) {
  Compiled = 2;
  start();
  launchMany(3'000);
  ASSERT_EQ(launch(64), 2U);
  Compiled = 3;
  Time = [](uint32_t Trial) { return Trial ? 1'200.0 : 300.0; };
  launchMany(200);
  EXPECT_EQ(launch(64), 0U);
  exit();
  EXPECT_EQ(Stored.Shapes.at(0).best(), 2U);
}

TEST_F(Program, TheTimesOfEarlierHeatsFollowAChangeOfWork) {
  Compiled = 2;
  start();
  launchMany(200);
  Compiled = 3;
  Work = 4;
  launchMany(50);
  const Shape &S = Policy->shape(0);
  EXPECT_NEAR(estimate(S.Trials[0].Times).Time, 400, 8);
  EXPECT_NEAR(estimate(S.Trials[1].Times).Time, 400, 8);
}

TEST_F(Program, AKernelIsTakenToMatterUntilItsFirstLaunchIsTimed) {
  Synchronizes = false;
  start({.SearchUntil = 10e6});
  Books->addWork(1e6, nullptr);
  launch(64);
  EXPECT_TRUE(Policy->isThorough());
  synchronize();
  EXPECT_FALSE(Policy->isThorough());
}

TEST_F(Program, ALeaderKeepsItsPlaceAgainstASlightLead) {
  for (auto [Challenger, Winner] : {std::pair(598.0, 2U), {570.0, 3U}}) {
    Time = [=](uint32_t Trial) {
      return Trial == 2 ? 600 : Trial == 3 ? Challenger : 900;
    };
    Noise = 0.0001;
    Compiled = 2;
    start();
    launchMany(200);
    Compiled = UINT32_MAX;
    launchMany(200);
    EXPECT_EQ(launch(64), Winner);
  }
}

TEST_F(Budgeted, ALongerKernelGoesUnseenOnlyIfItFindsItsStreamIdle) {
  Time = [](uint32_t) { return 200; };
  start();
  Policy->Part.Stream = this;
  launchMany(10'000);
  EXPECT_TRUE(Policy->isQuiet());
  Policy->Part.noteBacklog(100);
  EXPECT_FALSE(Policy->isQuiet());
}

TEST_F(Budgeted, AnOpenRaceBehindOtherWorkGoesUnseenIfTheProgramOftenWaits) {
  Time = [](uint32_t) { return 20; };
  Compiled = 0;
  start();
  Policy->Part.Stream = this;
  for (int Step = 0; Step < 400; ++Step, Now += 1'000) {
    Policy->Part.noteBacklog(30);
    launch(64);
  }
  ASSERT_FALSE(Policy->shape(0).Winner);
  Policy->Part.SinceWait = 30;
  EXPECT_TRUE(Policy->isQuiet());
  Policy->Part.SinceWait = 5'000;
  EXPECT_FALSE(Policy->isQuiet());
}

TEST_F(Budgeted, AWatchedKernelAsksAgainWhenItsPaceCanBeKnown) {
  Time = [](uint32_t) { return 7; };
  start();
  uint64_t Launches = 0;
  while (!Policy->isQuiet() && Launches < 1'000) {
    launch(64);
    uint64_t Rest = Policy->rest();
    Now += 1'000 * static_cast<double>(Rest + 1);
    Policy->pass(Rest);
    Launches += Rest + 1;
  }
  EXPECT_LE(Launches, 130U);
}

TEST_F(Program, AKernelYieldsBetweenRoundsOnceItHasHadItsPartOfTheLimit) {
  Compiled = 0;
  start({.SearchUntil = 10e6});
  launchMany(100);
  Policy->noteSearch(9e6);
  EXPECT_FALSE(Policy->yields(0)) << "the first heat is always run";
  Compiled = UINT32_MAX;
  while (!Policy->shape(0).Heats)
    launch(64);
  EXPECT_TRUE(Policy->yields(0));
  exit();
  EXPECT_TRUE(Stored.isUndecided());

  start({.SearchUntil = 10e6});
  Policy->Contests[0].moveTo(2, Contest::Stage::Loaded);
  Policy->noteSearch(9e6);
  EXPECT_FALSE(Policy->yields(0)) << "it is now known to be the only kernel";
}

TEST_F(Program, AWinnerIsGivenUpIfOnlyTheGenericKernelChanges) {
  start();
  launchMany(200);
  Time = [](uint32_t Trial) { return Trial ? 60 : 30; };
  launchMany(3'000);
  EXPECT_EQ(launch(64), 0U);
}

TEST_F(Program, AWinnerIsCheckedRarely) {
  start();
  launchMany(200);
  Timings = 0;
  double Spent = launchMany(100'000) - 100'000 * 60;
  EXPECT_LT(Spent, 0.01 * 100'000 * 40);
  EXPECT_GT(Timings, 0U);
}

TEST_F(Program, ANewShapeBeginsWithARecipeThatHasWon) {
  start();
  launchMany(200);
  std::optional<Recipe> Best = Policy->shape(0).Trials[2].Recipe;
  launchMany(20, 128);
  EXPECT_EQ(Policy->shape(1).Trials[1].Recipe, Best);

  Profile OtherGpu = Policy->profile();
  start({.Relatives = [&] { return std::vector{OtherGpu}; }});
  launchMany(20, 256);
  EXPECT_EQ(Policy->shape(0).Trials[1].Recipe, Best);
}

TEST_F(Program, AVariantThatHasGivenATimeMayStillBeTheOneThatFaults) {
  Compiled = 1;
  start();
  // One launch warms it up, and the next is timed.
  for (int Turns = 0; Turns < 2;)
    Turns += launch(64) == 1;
  const Contest &C = Policy->Contests.at(0);
  EXPECT_TRUE(C.unproven().empty());
  Synchronizes = false;
  for (int Launch = 0; Launch < 4; ++Launch)
    launch(64);
  EXPECT_EQ(C.unproven(), std::vector{1U});
  synchronize();
  EXPECT_TRUE(C.unproven().empty());
}

TEST_F(Program, FrozenRunsTheWinnerAndTimesNothing) {
  start();
  launchMany(200);
  exit();
  Timings = 0;
  start({Method::Frozen});
  EXPECT_EQ(launchMany(10'000), 10'000 * 60 + LoadTime);
  EXPECT_EQ(launchMany(10'000, 128), 10'000 * 100);
  EXPECT_EQ(Timings, 0U);
  EXPECT_EQ(Policy->Contests.size(), 1U);
}

} // namespace
