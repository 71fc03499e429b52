// Drives the policy with a model of a program and a GPU, and no CUDA.

#include "Tuner.h"
#include "Race.h"
#include "gtest/gtest.h"
#include <functional>
#include <random>
#include <set>

using namespace jitspec;

namespace {

enum : uint8_t { Pointer, Size, Scale, Unused };

KernelInfo makeKernel() {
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

const FieldFact *factOn(const Shape &S, uint32_t Param) {
  for (const FieldFact &F : S.Assumed.Fields)
    if (F.Param == Param)
      return &F;
  return nullptr;
}

bool isExact(const Shape &S, uint32_t Param) {
  return factOn(S, Param) && factOn(S, Param)->isExact();
}

class Program : public testing::Test {
protected:
  void start(bool Timed = true) {
    Policy.emplace(Kernel, Stored, TunerOptions{Timed});
    Queue.clear();
  }

  /// Returns the trial that ran.
  uint32_t launch(uint64_t N, uint64_t Factor = 1, uint64_t Address = 0x1000) {
    Sample S{{}, {Threads, 1, 1}, {4, 1, 1}};
    const uint64_t Values[] = {Address, N, Factor, Random() & 0xffff};
    for (const Field &F : Kernel.Fields)
      S.Fields.push_back(
          {F.Param, 0, F.Size, FieldFact::fullMask(F.Size), Values[F.Param]});
    Policy->propose(false);
    std::optional<size_t> Match = match(S);
    Tuner::Step Step = Match ? Policy->next(*Match, true) : Policy->watch(S);
    Unmatched += !Match;
    if (Step.Timed) {
      ++Timings;
      Queue.push_back(Step);
    }
    if (Synchronizes)
      synchronize();
    return Step.Trial;
  }

  void synchronize() {
    std::uniform_real_distribution<double> Jitter(1, 1 + Noise);
    for (const Tuner::Step &Step : std::exchange(Queue, {}))
      Policy->report(Step, Time(Step.Trial) * Jitter(Random));
  }

  void exit() {
    synchronize();
    Policy->conclude();
    Policy->propose(true);
    Stored = llvm::cantFail(readProfile(writeProfile(Policy->profile())));
  }

  std::optional<size_t> match(const Sample &S) const {
    for (auto [Index, Shape] : llvm::enumerate(Policy->shapes()))
      if (!Policy->isAbandoned(Index) &&
          (!Shape.Assumed.Block.X || Shape.Assumed.Block.X == S.Block.X) &&
          llvm::all_of(Shape.Assumed.Fields, [&](const FieldFact &F) {
            return (S.Fields[F.Param].Bits & F.Mask) == F.Bits;
          }))
        return Index;
    return std::nullopt;
  }

  KernelInfo Kernel = makeKernel();
  Profile Stored{"kernel", "key", "gpu", {90}};
  std::optional<Tuner> Policy;
  std::vector<Tuner::Step> Queue;
  std::function<double(uint32_t)> Time = [](uint32_t Trial) {
    return Trial == 2 ? 60 : 100;
  };
  double Noise = 0.01;
  uint32_t Threads = 128;
  bool Synchronizes = true;
  unsigned Timings = 0, Unmatched = 0;
  std::mt19937 Random{1};
};

TEST_F(Program, KeepsTheFastestRecipeAndStopsTiming) {
  start();
  for (int I = 0; I < 200; ++I)
    launch(64);
  ASSERT_EQ(Policy->shapes().size(), 1U);
  const Shape &S = Policy->shapes()[0];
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
    Policy.emplace(Kernel, Stored, TunerOptions{.BesideSass = true});
    for (int I = 0; I < 40; ++I) {
      Policy->watch(
          {MemoryFact{{"table"}, {std::string(1, char(Changes * I))}}});
      launch(64);
    }
    EXPECT_EQ(Policy->shapes().size(), Changes ? 0U : 1U);
    EXPECT_EQ(Policy->closed().has_value(), Changes);
  }
  EXPECT_EQ(Policy->shapes()[0].Assumed.Memory.size(), 1U);
}

TEST_F(Program, KeepsTheGenericKernelWhenGainsAreNoise) {
  Time = [](uint32_t) { return 100; };
  Noise = 0.5;
  unsigned FalseWins = 0;
  for (int Try = 0; Try < 50; ++Try) {
    start();
    for (int I = 0; I < 400; ++I)
      launch(64);
    ASSERT_TRUE(Policy->shapes()[0].Winner);
    FalseWins += Policy->shapes()[0].Winner != 0U;
  }
  EXPECT_LE(FalseWins, 3U);
}

TEST_F(Program, NeverKeepsASlowerVariant) {
  Time = [](uint32_t Trial) { return Trial ? 104 : 100; };
  start();
  for (int I = 0; I < 300; ++I)
    launch(64);
  EXPECT_EQ(Policy->shapes()[0].Winner, 0U);
  EXPECT_EQ(verdict(Policy->shapes()[0]), "no variant is clearly faster");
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
  ASSERT_EQ(Policy->shapes().size(), 3U);
  for (const Shape &S : Policy->shapes())
    EXPECT_TRUE(isExact(S, Size) && S.Winner == 2U);
}

TEST_F(Program, ACounterFallsBackToItsRangeAndDivisibility) {
  start();
  for (int I = 1; I < 600; ++I)
    launch(I * 4ULL, I);
  ASSERT_EQ(Policy->shapes().size(), 1U);
  EXPECT_EQ(factOn(Policy->shapes()[0], Size)->Mask, 0x80000003U);
  EXPECT_EQ(factOn(Policy->shapes()[0], Scale), nullptr);
}

TEST_F(Program, ASlowCounterMakesBoundedVariantsAndEndsCovered) {
  start();
  for (int I = 0; I < 50'000; ++I)
    launch(1 + I / 500);
  EXPECT_LE(Policy->shapes().size(), 11U);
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
  start();
  while (Policy->shapes().empty())
    launch(64);
  for (uint32_t Trial : Policy->shapes()[0].neededTrials())
    Policy->drop(0, Trial, {DropReason::Failure, "the worker was killed"});
  EXPECT_EQ(launch(64), 0U);
  exit();
  EXPECT_EQ(Stored.Declined.value_or(Decline()).text(),
            "the worker was killed");
  start();
  for (int I = 0; I < 200; ++I)
    launch(64);
  EXPECT_EQ(Policy->shapes()[0].Winner, 2U);
}

TEST_F(Program, CompileTimeIsTiedToGpuTime) {
  Stored.CompileTime = 10e6;
  start();
  for (int I = 0; I < 150; ++I)
    launch(64);
  EXPECT_TRUE(Policy->shapes().empty());
  for (int I = 0; I < 150; ++I)
    launch(64);
  EXPECT_EQ(Policy->shapes().size(), 1U);
}

TEST_F(Program, AKernelThatDeclaresItsBlockGetsNoFactsOfGeometry) {
  Kernel.DeclaredThreads = 64;
  Kernel.GridWeight = 10;
  start(/*Timed=*/false);
  launch(64);
  launch(64);
  ASSERT_EQ(Policy->shapes().size(), 1U);
  const Shape &S = Policy->shapes()[0];
  EXPECT_TRUE(isExact(S, Size) && S.Assumed.Block.empty() &&
              S.Assumed.Grid.empty());
}

TEST_F(Program, AByteThatIsNoBoolIsNoFact) {
  Kernel.Fields[Scale] = {Scale, 0, 1, FieldKind::Bool, {Role::Branch}, 5};
  start(/*Timed=*/false);
  launch(64, 0xcd);
  EXPECT_EQ(launch(64, 0xcd), 1U);
  EXPECT_EQ(factOn(Policy->shapes()[0], Scale), nullptr);
}

TEST_F(Program, UntimedVariantsAreBounded) {
  start(/*Timed=*/false);
  launch(64);
  EXPECT_EQ(launch(64), 1U);
  for (int I = 0; I < 1000; ++I)
    launch(Random(), Random(), Random());
  EXPECT_LE(Policy->shapes().size(), 11U);
  EXPECT_EQ(Timings, 0U);
}

Shape shapeOn(uint64_t N, std::optional<uint32_t> Winner) {
  return {{{{Size, 0, 4, 0xffffffff, N}}},
          {{std::nullopt, {100}}, {Recipe{.Late = 1}, {50}}},
          Winner,
          100,
          1};
}

TEST(Race, AnOutlierDoesNotSaveTheGenericKernel) {
  Shape S{{},
          {{std::nullopt, {3000, 198}}, {Recipe{.Late = 1}, {120, 119.5}}},
          std::nullopt,
          1500};
  judge(S);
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
  for (const char *Text :
       {"", "[]", R"({"version":4})",
        R"({"version":2,"shapes":[{"trials":[{},{}]}]})",
        R"({"version":1,"gpu_time":1e999})",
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
