#include "Registers.h"
#include <gmock/gmock.h>

using namespace jitspec;
using testing::HasSubstr;
using testing::Not;

TEST(Registers, ALimitMakesRoomForMoreBlocks) {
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
