#include "WaitFilter.h"
#include "gtest/gtest.h"

using namespace jitspec;

namespace {

struct WaitFilterTest : testing::Test {
  void takeShortcuts(int Count) {
    while (Count--)
      Filter.noteShortcut();
  }

  CUstream A = CU_STREAM_LEGACY, B = CU_STREAM_PER_THREAD;
  StreamRecord OfA{A, 0}, OfB{B, 1};
  WaitFilter Filter;
};

TEST_F(WaitFilterTest, EachShortcutLetsOneWaitPass) {
  takeShortcuts(2);
  EXPECT_EQ(Filter.unseen(), 2U);
  EXPECT_TRUE(Filter.passes(A));
  EXPECT_EQ(Filter.unseen(), 0U);
  EXPECT_TRUE(Filter.passes(nullptr));
  EXPECT_FALSE(Filter.passes(A));
}

TEST_F(WaitFilterTest, WaitsForSeenWorkAreSeen) {
  takeShortcuts(9);
  Filter.noteWork(OfA, A);
  Filter.noteWork(OfA, A);
  EXPECT_TRUE(Filter.passes(B));
  EXPECT_FALSE(Filter.passes(A));
  EXPECT_FALSE(Filter.passes(nullptr));

  Filter.noteWork(OfB, B);
  EXPECT_FALSE(Filter.passes(A));
  EXPECT_FALSE(Filter.passes(B));
  Filter.noteWait(OfA, A);
  Filter.noteWait(OfA, A);
  EXPECT_TRUE(Filter.passes(A));
  EXPECT_FALSE(Filter.passes(B));
}

TEST_F(WaitFilterTest, AWaitForAllSettlesEveryStream) {
  takeShortcuts(9);
  Filter.noteWork(OfA, A);
  Filter.noteWork(OfB, B);
  Filter.noteWaitForAll();
  Filter.noteWait(OfA, A);
  EXPECT_TRUE(Filter.passes(nullptr));
  Filter.noteWork(OfB, B);
  EXPECT_FALSE(Filter.passes(B));
}

} // namespace
