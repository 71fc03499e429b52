#include "Recipe.h"
#include "LaunchRule.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::HasSubstr;

static std::string canonical(llvm::StringRef Text) {
  llvm::Expected<Recipe> R = Recipe::parse(Text);
  return R ? R->str() : "error: " + toString(R.takeError());
}

TEST(Recipe, TheOrderOfWordsDoesNotMatter) {
  EXPECT_EQ(cantFail(Recipe::parse("unroll+late")),
            (Recipe{.Late = 1, .Unroll = 1}));
  EXPECT_EQ(canonical("unroll+late"), "late+unroll");
  EXPECT_EQ(canonical("late+unroll"), "late+unroll");
  EXPECT_EQ(canonical(" merge2 + roomy "), "early+roomy+merge2");
}

TEST(Recipe, WhatTheFirstReleaseTookMeansTheSame) {
  for (auto [Text, Meaning] : {std::pair{"early+roomy+shifts+unroll+partial",
                                         "early+roomy+shifts+unroll+partial"},
                               {"bounds", "early+bounds"},
                               {"LATE+Merge64", "late+merge64"},
                               {"+", "early"},
                               {"++unroll+unroll+", "early+unroll"},
                               {"late+early", "early"},
                               {"early+late", "late"},
                               {"merge4+merge02", "early+merge2"},
                               {"tight+late+tight", "late+tight2"}})
    EXPECT_EQ(canonical(Text), Meaning);
  std::string Many;
  for (int I = 0; I < 300; ++I)
    Many += "tight+";
  EXPECT_EQ(canonical(Many), "early+tight16");
}

TEST(Recipe, EveryValueOfEveryKnobSurvivesItsText) {
  for (const Knob &K : knobs())
    for (unsigned Value = K.Least; Value <= K.Most; ++Value) {
      Recipe R;
      R.*K.Member = Value;
      EXPECT_EQ(cantFail(Recipe::parse(R.str())), R) << R.str();
      EXPECT_EQ(cantFail(Recipe::parse(K.spell(Value))), R) << R.str();
    }
}

TEST(Recipe, AWrongWordIsNamedWithTheRightOnes) {
  for (std::string Word :
       {"x", "merge", "merge1", "merge65", "merge258", "merge-2", "tight0",
        "unroll1", "lately", "late,unroll"}) {
    EXPECT_THAT(canonical("late+" + Word),
                HasSubstr("unknown recipe '" + Word + "'"));
    EXPECT_THAT(canonical(Word), HasSubstr("merge2 to merge64"));
  }
}

TEST(Recipe, FittingTurnsOffWhatCannotApply) {
  Recipe All = cantFail(Recipe::parse("late+roomy+unroll+merge4"));
  EXPECT_EQ(All.fittedTo({}, {}).str(), "late");
  KernelInfo Kernel{.HasLoops = true, .Mergeable = true};
  EXPECT_EQ(All.fittedTo(Kernel, {.Block = {32, 1, 1}, .Grid = {0, 4, 0}}),
            All);
  EXPECT_EQ(
      All.fittedTo(Kernel, {.Block = {32, 0, 1}, .Grid = {3, 3, 3}}).str(),
      "late+unroll");
}

TEST(LaunchRule, ThatOfVersion1NeverChanges) {
  auto Merged = [](Extent Known, Extent Grid) {
    return LaunchRule::ofVersion1(Recipe{.Merge = 4}, {.Grid = Known})
        .grid(Grid);
  };
  EXPECT_EQ(Merged({8, 12, 1}, {8, 12, 1}), (Extent{2, 12, 1}));
  EXPECT_EQ(Merged({9, 12, 1}, {9, 12, 1}), (Extent{9, 3, 1}));
  EXPECT_EQ(Merged({5, 9, 1}, {5, 9, 1}), (Extent{5, 3, 1}));
  EXPECT_EQ(Merged({0, 3, 1}, {64, 3, 1}), (Extent{64, 3, 1}));
  EXPECT_EQ(Merged({9, 9, 9}, {9, 9, 9}), (Extent{3, 9, 9}));
  EXPECT_EQ(Merged({9, 9, 4}, {9, 9, 4}), (Extent{9, 9, 1}));
  EXPECT_FALSE(LaunchRule::ofVersion1({}, {.Grid = {8, 1, 1}}).changesLaunch());
}
