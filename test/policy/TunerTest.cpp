// Which shapes the policy makes, and who wins their races.

#include "Program.h"
#include <set>

using namespace jitspec;

namespace {

const FieldFact *factOn(const Shape &S, uint32_t Param) {
  for (const FieldFact &F : S.Assumed.Fields)
    if (F.Param == Param)
      return &F;
  return nullptr;
}

bool isExact(const Shape &S, uint32_t Param) {
  return factOn(S, Param) && factOn(S, Param)->isExact();
}

TEST_F(Program, KeepsTheFastestRecipeAndStopsTiming) {
  start();
  for (int I = 0; I < 200; ++I)
    launch(64);
  ASSERT_EQ(Policy->Contests.size(), 1U);
  const Shape &S = Policy->shape(0);
  EXPECT_EQ(S.Winner, 2U);
  EXPECT_TRUE(isExact(S, Size) && isExact(S, Scale));
  EXPECT_EQ(factOn(S, Pointer)->Mask, 15U);
  EXPECT_EQ(factOn(S, Unused), nullptr);
  unsigned Before = Timings;
  EXPECT_EQ(launch(64), 2U);
  EXPECT_EQ(Timings, Before);
}

TEST_F(Program, OffersNoVariantThatReadsATableThroughGlobalMemory) {
  Kernel.Variables = {"table"};
  Kernel.Cells = {{{"table"}, 1, Cell::Use::Table}};
  for (bool Changes : {true, false}) {
    start({.BesideSass = true});
    for (int I = 0; I < 40; ++I) {
      Policy->watch(
          {MemoryFact{{"table"}, {std::string(1, char(Changes * I))}}});
      launch(64);
    }
    EXPECT_EQ(Policy->Contests.size(), Changes ? 0U : 1U);
    EXPECT_EQ(Policy->closed().has_value(), Changes);
  }
  EXPECT_EQ(Policy->shape(0).Assumed.Memory.size(), 1U);
}

TEST_F(Program, KeepsTheGenericKernelWhenGainsAreNoise) {
  Time = [](uint32_t) { return 100; };
  Noise = 0.5;
  unsigned FalseWins = 0;
  for (int Try = 0; Try < 50; ++Try) {
    start();
    for (int I = 0; I < 2000; ++I)
      launch(64);
    ASSERT_TRUE(Policy->shape(0).Winner);
    FalseWins += Policy->shape(0).Winner != 0U;
  }
  EXPECT_EQ(FalseWins, 0U);
}

TEST_F(Program, NeverKeepsASlowerVariant) {
  Time = [](uint32_t Trial) { return Trial ? 104 : 100; };
  start();
  for (int I = 0; I < 300; ++I)
    launch(64);
  EXPECT_EQ(Policy->shape(0).Winner, 0U);
  EXPECT_EQ(verdict(Policy->shape(0)), "no variant is clearly faster");
}

TEST_F(Program, ColdKernelsGetNoVariantUntilTheirRunsAddUp) {
  Time = [](uint32_t) { return 3; };
  for (size_t Shapes : {0, 0, 0, 1}) {
    start();
    for (int I = 0; I < 100; ++I)
      launch(64);
    exit();
    EXPECT_EQ(Stored.Shapes.size(), Shapes);
  }
}

TEST_F(Program, EachOfAFewShapesGetsAVariant) {
  start();
  for (int I = 0; I < 600; ++I)
    launch(16 << I % 3);
  ASSERT_EQ(Policy->Contests.size(), 3U);
  for (const Contest &C : Policy->Contests)
    EXPECT_TRUE(isExact(C.shape(), Size) && C.shape().Winner == 2U);
}

TEST_F(Program, ACounterFallsBackToItsRangeAndDivisibility) {
  start();
  for (int I = 1; I < 600; ++I)
    launch(I * 4ULL, I);
  ASSERT_EQ(Policy->Contests.size(), 1U);
  EXPECT_EQ(factOn(Policy->shape(0), Size)->Mask, 0x80000003U);
  EXPECT_EQ(factOn(Policy->shape(0), Scale), nullptr);
}

TEST_F(Program, ASlowCounterMakesBoundedVariantsAndEndsCovered) {
  start();
  for (int I = 0; I < 50'000; ++I)
    launch(1 + I / 500);
  EXPECT_LE(Policy->Contests.size(), 11U);
  EXPECT_LT(Unmatched, 300U);
}

TEST_F(Program, TheNextRunStartsWithTheWinner) {
  start();
  for (int I = 0; I < 200; ++I)
    launch(64);
  exit();
  start();
  Timings = 0;
  EXPECT_EQ(launch(64, 1, 0x7000), 2U);
  EXPECT_EQ(Timings, 0U);
}

TEST_F(Program, QueueingEverythingIsDecidedByTheSecondRun) {
  Synchronizes = false;
  for (int Run = 0; Run < 2; ++Run) {
    start();
    for (int I = 0; I < 100; ++I)
      launch(64);
    exit();
  }
  EXPECT_EQ(Stored.Shapes.at(0).Winner, 2U);
}

TEST_F(Program, ASweepOfBlockSizesGetsAVariantForEach) {
  Synchronizes = false;
  start();
  for (Threads = 32; Threads <= 1024; Threads *= 2)
    for (int I = 0; I < 100; ++I)
      launch(64);
  exit();
  EXPECT_EQ(Stored.Shapes.size(), 6U);
}

TEST_F(Program, SlowFirstLaunchesDoNotStallShortRuns) {
  std::set<uint32_t> Warm;
  int Runs = 0;
  do {
    start();
    Warm.clear();
    for (int I = 0; I < 10; ++I) {
      Time = [&](uint32_t Trial) {
        return (Trial == 2 ? 150 : 200) + (Warm.count(Trial) ? 0 : 2000);
      };
      Warm.insert(launch(64));
    }
    exit();
  } while (++Runs < 20 && Stored.isUndecided());
  EXPECT_EQ(Stored.Shapes.at(0).Winner, 2U);
  EXPECT_LE(Runs, 6);
}

TEST_F(Program, OneLaunchPerRunMakesProgressEachRun) {
  Time = [](uint32_t Trial) { return Trial == 2 ? 30'000 : 50'000; };
  int Runs = 0;
  do {
    start();
    launch(64);
    exit();
  } while (++Runs < 20 && Stored.isUndecided());
  EXPECT_EQ(Stored.Shapes.at(0).Winner, 2U);
  EXPECT_LE(Runs, static_cast<int>(Stored.Shapes[0].Trials.size()) + 3);
}

TEST_F(Program, ASeedThatIsNewInEachRunIsNotAssumed) {
  Time = [](uint32_t Trial) { return Trial == 2 ? 30'000 : 50'000; };
  for (int Run = 0; Run < 12; ++Run) {
    start();
    launch(64, 100 + Run);
    exit();
  }
  ASSERT_EQ(Stored.Shapes.size(), 1U);
  EXPECT_TRUE(isExact(Stored.Shapes[0], Size));
  EXPECT_EQ(factOn(Stored.Shapes[0], Scale), nullptr);
  EXPECT_EQ(Stored.Shapes[0].Winner, 2U);
}

TEST_F(Program, AFailedCompileIsTriedAgainByTheNextRun) {
  Compiled = 0;
  start();
  while (Policy->Contests.empty())
    launch(64);
  Compiled = UINT32_MAX;
  for (uint32_t Trial : Policy->shape(0).neededTrials())
    Policy->Contests[0].drop(Trial,
                             {DropReason::Failure, "the worker was killed"});
  EXPECT_EQ(launch(64), 0U);
  exit();
  EXPECT_EQ(Stored.Declined.value_or(Decline()).text(),
            "the worker was killed");
  start();
  for (int I = 0; I < 200; ++I)
    launch(64);
  EXPECT_EQ(Policy->shape(0).Winner, 2U);
}

TEST_F(Program, CompileTimeIsTiedToGpuTime) {
  Stored.CompileTime = 10e6;
  start();
  for (int I = 0; I < 150; ++I)
    launch(64);
  EXPECT_TRUE(Policy->Contests.empty());
  for (int I = 0; I < 150; ++I)
    launch(64);
  EXPECT_EQ(Policy->Contests.size(), 1U);
}

TEST_F(Program, AKernelThatDeclaresItsBlockGetsNoFactsOfGeometry) {
  Kernel.DeclaredThreads = 64;
  Kernel.GridWeight = 10;
  start({Method::FirstRecipe});
  launch(64);
  launch(64);
  ASSERT_EQ(Policy->Contests.size(), 1U);
  const Shape &S = Policy->shape(0);
  EXPECT_TRUE(isExact(S, Size) && S.Assumed.Block.empty() &&
              S.Assumed.Grid.empty());
}

TEST_F(Program, AByteThatIsNoBoolIsNoFact) {
  Kernel.Fields[Scale] = {Scale, 0, 1, FieldKind::Bool, {Role::Branch}, 5};
  start({Method::FirstRecipe});
  launch(64, 0xcd);
  EXPECT_EQ(launch(64, 0xcd), 1U);
  EXPECT_EQ(factOn(Policy->shape(0), Scale), nullptr);
}

TEST_F(Program, UntimedVariantsAreBounded) {
  start({Method::FirstRecipe});
  launch(64);
  EXPECT_EQ(launch(64), 1U);
  for (int I = 0; I < 1000; ++I)
    launch(Random(), Random(), Random());
  EXPECT_LE(Policy->Contests.size(), 11U);
  EXPECT_EQ(Timings, 0U);
}

Shape shapeOn(uint64_t N, std::optional<uint32_t> Winner) {
  return {{{{Size, 0, 4, 0xffffffff, N}}},
          {{std::nullopt, {100}}, {Recipe{.Late = 1}, {50}}},
          Winner};
}

TEST(Race, AnOutlierDoesNotSaveTheGenericKernel) {
  Shape S{{},
          {{std::nullopt, {3000, 198}}, {Recipe{.Late = 1}, {120, 119.5}}},
          std::nullopt};
  S.Typical = 1500;
  judge(S, sampleBounds(S));
  EXPECT_EQ(S.Winner, 1U);
}

TEST(Profile, MergesTwoProcessesThatStartedAlike) {
  Profile Start{"kernel", "key", "gpu", {90}};
  Start.Launches = 10;
  Start.Shapes = {shapeOn(1, std::nullopt), shapeOn(9, std::nullopt)};
  Profile Theirs = Start, Ours = Start;
  Theirs.Launches = 15;
  Theirs.Shapes = {shapeOn(1, 1), shapeOn(2, 0), shapeOn(9, std::nullopt)};
  Ours.Launches = 30;
  Ours.Shapes = {shapeOn(1, std::nullopt), shapeOn(3, 1)};
  Profile Merged = mergeProfiles(Theirs, Start, Ours);
  EXPECT_EQ(Merged.Launches, 35U);
  ASSERT_EQ(Merged.Shapes.size(), 3U);
  EXPECT_EQ(Merged.Shapes[0].Winner, 1U);
  EXPECT_EQ(Merged.variantRequests().size(), 2U);
}

TEST(Profile, RefusesWhatItCannotUse) {
  for (
      const char *Text :
      {"", "[]", R"({"version":999})",
       R"({"version":2,"shapes":[{"trials":[{},{}]}]})",
       R"({"version":1,"gpu_time":1e999})",
       R"({"version":3,"shapes":[{"trials":[{"dropped":{"reason":"slower"}}]}]})",
       R"({"version":3,"shapes":[{"leader":1,"trials":[{}]}]})",
       R"({"version":1,"shapes":[{"winner":1,"trials":[{}]}]})"})
    EXPECT_FALSE(llvm::expectedToOptional(readProfile(Text))) << Text;
}

} // namespace

TEST(Profile, TheSentencesOfVersion1BecomeReasons) {
  Profile P = llvm::cantFail(readProfile(R"json({"version":1,
    "declined":"it is tied to its module: function pointer",
    "shapes":[{"winner":0,"trials":[{},
      {"recipe":"unroll+late","dropped":"slower"},
      {"recipe":"early","dropped":"same code as another"},
      {"recipe":"tight","dropped":"it cannot take the program's launch"},
      {"recipe":"roomy","dropped":"ptxas failed"}]}]})json"));
  P = llvm::cantFail(readProfile(writeProfile(P)));
  ASSERT_TRUE(P.Declined);
  EXPECT_EQ(P.Declined->Why, DeclineReason::TiedToModule);
  EXPECT_EQ(P.Declined->Detail, "function pointer");
  std::vector<DropReason> Reasons;
  for (const Trial &T : llvm::drop_begin(P.Shapes.at(0).Trials))
    Reasons.push_back(T.Dropped.value().Why);
  EXPECT_EQ(Reasons,
            (std::vector{DropReason::Slower, DropReason::SameCode,
                         DropReason::LaunchRefused, DropReason::Failure}));
  EXPECT_EQ(P.Shapes[0].Trials[1].Recipe, (Recipe{.Late = 1, .Unroll = 1}));
  EXPECT_EQ(P.Shapes[0].Trials[4].Dropped->text(), "ptxas failed");
}
