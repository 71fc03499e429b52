#include "Recipe.h"
#include "Recipes.h"
#include "Registers.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Recipes, OnlyThoseThatCanDifferAreOffered) {
  EXPECT_THAT(recipesFor({}, {}), ElementsAre("early"));
  EXPECT_THAT(recipesFor({.Mergeable = true}, {.Grid = {100, 1, 1}}),
              Not(Contains(HasSubstr("merge"))));
  EXPECT_THAT(recipesFor({}, {.Grid = {1 << 20, 1, 1}}),
              Not(Contains(HasSubstr("merge"))));

  KernelInfo Divides{.Fields = {{.Size = 4, .Roles = {Role::Divisor}}}};
  EXPECT_THAT(recipesFor(Divides, {}), Contains(HasSubstr("shifts")));
  EXPECT_THAT(recipesFor(Divides, {{{0, 0, 4, 0xffffffff, 3}}}),
              Not(Contains(HasSubstr("shifts"))));
}

TEST(Recipes, AtMostFiveAreOfferedAndTheCompilerKnowsEach) {
  std::vector<std::string> Names =
      recipesFor({.Fields = {{.Size = 4, .Roles = {Role::Divisor}}},
                  .Instructions = 200,
                  .HasLoops = true,
                  .Mergeable = true},
                 {.Block = {256, 1, 1}, .Grid = {1 << 20, 1, 1}});
  ASSERT_EQ(Names.size(), 5U);
  EXPECT_THAT(Names.front(), Not(HasSubstr("merge")));
  for (const std::string &Name : Names)
    EXPECT_EQ(toString(Recipe::parse(Name).takeError()), "");
}

TEST(BlockMerge, PrefersAnAxisThatDividesEvenly) {
  auto Merged = [](Extent Known, Extent Grid) {
    return BlockMerge::of("early+merge4", {.Grid = Known}).shrink(Grid);
  };
  EXPECT_EQ(Merged({8, 12, 1}, {8, 12, 1}), (Extent{2, 12, 1}));
  EXPECT_EQ(Merged({9, 12, 1}, {9, 12, 1}), (Extent{9, 3, 1}));
  EXPECT_EQ(Merged({5, 9, 1}, {5, 9, 1}), (Extent{5, 3, 1}));
  EXPECT_EQ(Merged({0, 3, 1}, {64, 3, 1}), (Extent{64, 3, 1}));
}

TEST(Registers, ALimitMakesRoomForMoreBlocks) {
  EXPECT_EQ(registersUsed("ptxas info : Used 146 registers, used 0"), 146U);
  EXPECT_EQ(registersUsed(""), std::nullopt);
  EXPECT_EQ(tighterLimit(146, 256), 128U);
  EXPECT_EQ(tighterLimit(128, 256), 80U);
  EXPECT_EQ(tighterLimit(37, 256), 32U);
  EXPECT_EQ(tighterLimit(32, 256), std::nullopt);
}

TEST(Registers, TheProgramsOwnLimitStays) {
  std::string Free = ".entry k()\n{\n}",
              Bound = ".entry k()\n.maxnreg 99\n{\n}";
  limitRegisters(Free, 64);
  limitRegisters(Bound, 64);
  EXPECT_EQ(Free, ".entry k()\n.maxnreg 64\n{\n}");
  EXPECT_THAT(Bound, Not(HasSubstr("64")));
}
