#include "Search.h"
#include "Contest.h"
#include "SearchSpace.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::AnyOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

class Search : public testing::Test {
protected:
  Search() {
    S.Assumed = {.Block = {256, 1, 1}, .Grid = {16, 1, 1}};
    S.Typical = 200;
    S.Trials.push_back({.Times = {200, 200, 200}});
  }

  /// Times a recipe, and keeps the fastest as the leader.
  void judge(const Recipe &R, double Time) {
    S.Trials.push_back({.Recipe = R, .Times = {Time, Time, Time}});
    if (Time < S.Trials[S.Leader].Times.front())
      S.Leader = S.Trials.size() - 1;
  }

  std::vector<std::string> next() const {
    std::vector<std::string> Texts;
    for (const Recipe &R : nextRecipes(Kernel, S, View))
      Texts.push_back(R.str());
    return Texts;
  }

  KernelInfo Kernel{.HasLoops = true, .Mergeable = true, .Solitary = true};
  Shape S;
  Outlook View{.Multiprocessors = 132, .Thorough = true};
};

TEST_F(Search, ReachesABestThatIsSeveralMovesAwayAndEnds) {
  auto Time = [](const Recipe &R) {
    return 100.0 + 10 * (R.Warps ? R.Warps : 8) - 30 * (R.Repeat == 32) -
           20 * (R.Repeat >= 16);
  };
  for (auto Round = recipesFor(Kernel, S.Assumed); !Round.empty();
       Round = nextRecipes(Kernel, S, View))
    for (const Recipe &R : Round)
      judge(R, Time(R));
  EXPECT_EQ(Time(*S.Trials[S.Leader].Recipe), 60);
  EXPECT_LE(S.Trials.size(), MostTrials);
}

TEST_F(Search, UnderABudgetOnlyWhatHasHelpedIsCombined) {
  View.Thorough = false;
  judge({.Roomy = 1}, 190);
  judge({.Roomy = 1, .Ahead = 1}, 170);
  judge({.Roomy = 1, .Partial = 1}, 195);
  judge({.Roomy = 1, .Warps = 1}, 100);
  EXPECT_THAT(next(), Contains("early+roomy+ahead+warps1"));
  EXPECT_THAT(next(), Each(Not(HasSubstr("partial"))));
}

TEST_F(Search, UnderABudgetUntriedMovesAreMadeAsTheyAreEarned) {
  View = {.Multiprocessors = 132, .Earned = 1};
  S.Assumed.Grid.X = 10'000;
  judge({.Roomy = 1}, 201);
  EXPECT_THAT(next(), IsEmpty());
  View.Earned = 3;
  EXPECT_THAT(next(), ElementsAre("early+roomy+zigzag", "early+bounds"));
  judge({.Roomy = 1, .Zigzag = 1}, 202);
  S.Trials.push_back(
      {.Recipe = Recipe{.Bounds = 1}, .Dropped = Drop{DropReason::SameCode}});
  EXPECT_THAT(next(), ElementsAre("early"));
}

TEST_F(Search, AMergeThatHasWonIsWidenedEvenUnderABudget) {
  View.Thorough = false;
  judge({.Roomy = 1}, 190);
  judge({.Roomy = 1, .Merge = 4}, 150);
  EXPECT_THAT(next(), Contains("early+roomy+merge4+wide"));
}

TEST_F(Search, MovesThatHaveHelpedAreAlsoMadeAtOnce) {
  judge({.Roomy = 1}, 190);
  judge({.Roomy = 1, .Ahead = 1}, 170);
  judge({.Roomy = 1, .Narrow = 1}, 170);
  judge({.Roomy = 1, .Warps = 1}, 100);
  EXPECT_THAT(next().front(), HasSubstr("narrow+ahead"));
}

TEST_F(Search, FewThreadsAreSpreadAndManyBlocksGoInLockstep) {
  judge({.Roomy = 1}, 190);
  EXPECT_THAT(next(), Contains("early+roomy+lanes2"));
  EXPECT_THAT(next(), Each(Not(HasSubstr("jam"))));
  S.Assumed.Grid = {1, 500, 1};
  EXPECT_THAT(next(), Contains("early+roomy+merge4+jam2"));
  EXPECT_THAT(next(), Each(Not(AnyOf(HasSubstr("lanes"), HasSubstr("jam1")))));
}

TEST_F(Search, OnlyAKernelWithLocalArraysKeepsThemOnChip) {
  judge({.Roomy = 1}, 190);
  S.Trials[1].Uses = {.SpillStores = 64, .Stack = 64};
  EXPECT_THAT(next(), Each(Not(HasSubstr("onchip"))));
  S.Trials[1].Uses = {.Stack = 64};
  EXPECT_THAT(next(), Contains("early+roomy+onchip"));
}

TEST_F(Search, RegistersAreCappedOnlyIfBlocksWaitForThem) {
  judge({.Roomy = 1}, 190);
  S.Trials[1].Uses = {.Registers = 96};
  EXPECT_THAT(next(), Each(Not(HasSubstr("tight"))));
  S.Assumed.Grid.X = 10'000;
  EXPECT_THAT(next(), Contains("early+tight"));
}

TEST_F(Search, ANewShapeBeginsWithANearWinnerThatCompilesSooner) {
  judge({.Merge = 2}, 150);
  judge({.Merge = 8}, 102);
  judge({.Repeat = 32, .Merge = 8}, 100);
  for (auto [Index, T] : llvm::enumerate(S.Trials))
    T.CompileTime = 1e5 * static_cast<double>(Index * Index);
  EXPECT_EQ(soonestOfBest(S).str(), "early+merge8");
  S.Trials[2].CompileTime = 8e5;
  EXPECT_EQ(soonestOfBest(S).str(), "early+repeat32+merge8");
}

TEST_F(Search, DearCompilesEndIt) {
  judge({.Roomy = 1}, 190);
  S.Trials[1].CompileTime = 41e6;
  EXPECT_EQ(next().size(), 1U);
  View.Thorough = false;
  S.Leader = 0;
  EXPECT_THAT(next(), IsEmpty());
}

TEST_F(Search, LaunchesThatDifferMuchEndIt) {
  judge({.Roomy = 1}, 50);
  S.Trials[0].Times = {60, 400, 90, 300, 200};
  EXPECT_THAT(next(), IsEmpty());
}

TEST_F(Search, OverlapComesLastAndOnlyForShortQueuedLaunches) {
  View = {.Multiprocessors = 132, .Queued = true};
  judge({.Roomy = 1}, 5);
  EXPECT_THAT(next(), IsEmpty());
  S.Typical = 8;
  EXPECT_THAT(next(), ElementsAre("early+roomy+overlap"));
  judge({.Roomy = 1, .Overlap = 1}, 4);
  View.Thorough = true;
  EXPECT_THAT(next(), IsEmpty());
}

TEST_F(Search, ProcessesMergeTheirTrials) {
  judge({.Roomy = 1}, 190);
  Profile Start{.Shapes = {S}}, Ours = Start, Theirs = Start;
  Ours.Shapes[0].Trials.push_back({Recipe{.Late = 1}});
  Theirs.Shapes[0].Trials.push_back({Recipe{.Warps = 2}});
  EXPECT_EQ(mergeProfiles(Theirs, Start, Ours).Shapes.at(0).Trials.size(), 4U);
}

/// Races the generic kernel and one overlapped variant, in sequences that take
/// \p Others a launch beyond the kernel's own time.
uint32_t raceSequences(double Others) {
  Ledger Books(std::nullopt, 0, [] { return 0.0; });
  Stake Part(Books, {});
  Shape S;
  S.Trials = {{}, {Recipe{.Overlap = 1}}};
  S.Typical = 8;
  Contest C(S, Part, /*Timed=*/true, {});
  C.moveTo(1, Contest::Stage::Ordered);
  C.moveTo(1, Contest::Stage::Loaded);
  Dice Random;
  for (int Turns = 0; Turns < 100 && !C.shape().Winner; ++Turns)
    if (std::optional<Contest::Turn> T = C.next(Random); T && T->Timed) {
      EXPECT_TRUE(T->Sequence);
      C.report(*T, Others + (T->Trial ? 3 : 5));
    }
  EXPECT_EQ(C.shape().Typical, 8);
  return C.shape().Winner.value_or(UINT32_MAX);
}

TEST(Sequences, OverlapIsJudgedOnlyWhereOtherWorkDoesNotDrownIt) {
  EXPECT_EQ(raceSequences(10), 1U);
  EXPECT_EQ(raceSequences(500), 0U);
}

} // namespace
