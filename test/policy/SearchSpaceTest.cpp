#include "SearchSpace.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

static std::vector<std::string> offered(const KernelInfo &Kernel,
                                        const Facts &F) {
  std::vector<std::string> Texts;
  for (const Recipe &R : recipesFor(Kernel, F))
    Texts.push_back(R.str());
  return Texts;
}

TEST(SearchSpace, OnlyThoseThatCanDifferAreOffered) {
  EXPECT_THAT(offered({}, {}), ElementsAre("early"));
  EXPECT_THAT(offered({.Mergeable = true}, {.Grid = {100, 1, 1}}),
              Not(Contains(HasSubstr("merge"))));
  EXPECT_THAT(offered({}, {.Grid = {1 << 20, 1, 1}}),
              Not(Contains(HasSubstr("merge"))));

  KernelInfo Divides{.Fields = {{.Size = 4, .Roles = {Role::Divisor}}}};
  EXPECT_THAT(offered(Divides, {}), Contains(HasSubstr("shifts")));
  EXPECT_THAT(offered(Divides, {{{0, 0, 4, 0xffffffff, 3}}}),
              Not(Contains(HasSubstr("shifts"))));
  EXPECT_THAT(offered({.Divides = true}, {}),
              ElementsAre("early", "early+zeros"));
}

TEST(SearchSpace, TheFiveLikeliestAreOffered) {
  KernelInfo Kernel{.Fields = {{.Size = 4, .Roles = {Role::Divisor}}},
                    .Instructions = 200,
                    .HasLoops = true,
                    .Mergeable = true};
  Facts F{.Block = {256, 1, 1}, .Grid = {1 << 20, 1, 1}};
  EXPECT_THAT(offered(Kernel, F),
              ElementsAre("early+roomy", "early+roomy+shifts",
                          "early+roomy+multiply", "early+tight",
                          "early+roomy+shifts+unroll+partial"));
  Kernel.Fields.clear();
  F.Block = {};
  EXPECT_THAT(offered(Kernel, F),
              ElementsAre("early", "early+unroll+partial", "early+merge2",
                          "early+merge4", "late"));
}
