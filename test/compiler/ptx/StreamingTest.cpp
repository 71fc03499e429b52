#include "Streaming.h"
#include <gtest/gtest.h>

using namespace jitspec;

static std::string marked(unsigned Which) {
  std::string PTX = "\tld.global.nc.v4.b32\tld.global.cg.b32"
                    "\tld.volatile.global.b32\tst.global.b8";
  markStreaming(PTX, Which);
  return PTX;
}

TEST(Streaming, OnlyAccessesWithoutAHintGetOne) {
  EXPECT_EQ(marked(1), "\tld.global.cs.nc.v4.b32\tld.global.cg.b32"
                       "\tld.volatile.global.b32\tst.global.b8");
  EXPECT_EQ(marked(2), "\tld.global.nc.v4.b32\tld.global.cg.b32"
                       "\tld.volatile.global.b32\tst.global.cs.b8");
}
