#include "Overlap.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

static const std::string Kernel =
    ".version 8.8\n.target sm_80\n"
    ".visible .entry k()\n{\n"
    "\tld.global.nc.b32 %r1, [%rd1];\n\tret;\n}\n";

TEST(Overlap, TheWaitComesFirstAndNoLoadCanPassIt) {
  std::string PTX = Kernel;
  ASSERT_TRUE(awaitPredecessor(PTX, {90}));
  EXPECT_THAT(PTX, HasSubstr(".target sm_90\n"));
  EXPECT_THAT(PTX,
              ContainsRegex("\\{\\s*griddepcontrol.wait;\\s*ld.global.b32"));
  EXPECT_THAT(PTX, Not(HasSubstr(".nc")));
}

TEST(Overlap, OtherReadsThatCouldPassTheWaitRuleItOut) {
  for (const char *Read : {"tex.1d.v4.f32.s32", "tld4.r.2d.v4.f32.f32",
                           "ldu.global.b32", "ld.global.cg.nc.b32"}) {
    std::string PTX = Kernel;
    PTX.insert(PTX.find("ret;"), std::string(Read) + " %r2, [%rd1];\n\t");
    std::string Before = PTX;
    EXPECT_FALSE(awaitPredecessor(PTX, {90})) << Read;
    EXPECT_EQ(PTX, Before);
  }
}

TEST(Overlap, AnOlderGpuKeepsItsCode) {
  std::string PTX = Kernel;
  EXPECT_FALSE(awaitPredecessor(PTX, {89}));
  EXPECT_EQ(PTX, Kernel);
}
