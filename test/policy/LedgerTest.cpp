#include "Budget.h"
#include "Stake.h"
#include "gtest/gtest.h"

using namespace jitspec;

namespace {

class OnePercent : public testing::Test {
protected:
  double Now = 0;
  Ledger Books{0.01, 0, [this] { return Now; }};
};

TEST_F(OnePercent, AllowsAShareOfTheTimeAndOfTheSavings) {
  Books.addKernel();
  Now = 1e6;
  EXPECT_TRUE(Books.affords(5'000));
  EXPECT_FALSE(Books.affords(10'000));
  Books.save(100'000);
  EXPECT_TRUE(Books.affords(50'000));
  Books.spend(Cost::Loads, 60'000);
  EXPECT_FALSE(Books.affords(0));
}

TEST_F(OnePercent, TheHooksAreReportedButNotPaidFromTheBudget) {
  Books.addKernel();
  Now = 1e6;
  Books.spend(Cost::Hooks, 20'000);
  EXPECT_TRUE(Books.affords(5'000));
  EXPECT_DOUBLE_EQ(Books.account().spent(), 20'000);
}

TEST(NoBudget, AMinorNodeOfAFineGraphIsNotRaced) {
  Ledger Books(std::nullopt, 0);
  Stake Node(Books, Profile());
  Node.addWork(1000, 1);
  Books.addWork(99'000, nullptr);
  EXPECT_TRUE(Budget::isWorthRacing(1, Node));
  Node.InFineGraph = true;
  EXPECT_FALSE(Budget::isWorthRacing(1, Node));
  EXPECT_TRUE(Budget::isWorthRacing(100, Node));
}

TEST_F(OnePercent, AShortKernelAmongManyOthersIsSoonLeftAlone) {
  auto Launch = [&](Stake &Kernel, int Count, double Gap) {
    Kernel.MayOverlap = true;
    Kernel.Stream = this;
    for (int I = 0; I < Count; ++I) {
      Now += Gap;
      Kernel.noteBacklog(100);
      Kernel.addWork(1, 7);
    }
  };
  Stake Sparse(Books, {}), AfterSetUp(Books, {}), Node(Books, {});
  Launch(Sparse, 128, 1'000);
  EXPECT_TRUE(Sparse.feelsHooks(7));
  Sparse.addWork(1'024, 7);
  EXPECT_TRUE(Sparse.feelsHooks(7)) << "those were booked ahead";
  Launch(Sparse, 5'000, 1'000);
  EXPECT_FALSE(Budget::isWorthRacing(7, Sparse));

  Launch(AfterSetUp, 2, 5e6);
  Launch(AfterSetUp, 200, 10);
  EXPECT_TRUE(AfterSetUp.mayBeQueued());
  Launch(AfterSetUp, 400, 10);
  EXPECT_TRUE(AfterSetUp.isQueued());
  EXPECT_FALSE(AfterSetUp.feelsHooks(7));

  Stake BookedLate(Books, {});
  BookedLate.addWork(600, 7);
  Launch(BookedLate, 300, 1'000);
  EXPECT_FALSE(BookedLate.isQueued());

  Node.InGraph = true;
  Launch(Node, 600, 1'000);
  EXPECT_TRUE(Node.isQueued());
}

TEST_F(OnePercent, ALongSetUpEarnsOnlyWhatIsSpentAfterTheKernels) {
  Now = 100e6;
  Books.addKernel();
  EXPECT_FALSE(Books.affords(5'000));
  Books.close();
  EXPECT_TRUE(Books.affords(500'000));
}

TEST_F(OnePercent, InALaterRunTheSetUpEarnsOnlyAnAdvance) {
  Now = 400'000;
  Books.addKernel();
  Now += 1e6;
  EXPECT_TRUE(Books.affords(11'000));
  Books.noteEarlierRun({});
  EXPECT_TRUE(Books.affords(7'900));
  EXPECT_FALSE(Books.affords(8'100));
  Now = 410'000;
  EXPECT_TRUE(Books.affords(3'000));
}

TEST_F(OnePercent, WorkThatIsQueuedOnOneStreamCountsAsElapsed) {
  Books.addKernel();
  std::array<char, 100> Streams{};
  for (const char &Stream : Streams)
    Books.addWork(1e6, &Stream);
  EXPECT_TRUE(Books.affords(5'000));
  EXPECT_FALSE(Books.affords(10'000));
}

TEST_F(OnePercent, KernelsSideBySideSaveLessThanTheirSum) {
  Books.addKernel();
  Now = 1e6;
  Books.addWork(8e6, nullptr);
  Books.save(4e6);
  EXPECT_DOUBLE_EQ(Books.account().Saved, 1e6);
}

TEST_F(OnePercent, WhoHasMostToWinIsServedFirst) {
  Books.addKernel();
  int Hot = 0, Mild = 0;
  EXPECT_FALSE(Books.grants(&Hot, 0.5, 600));
  Now = 90'000;
  EXPECT_FALSE(Books.grants(&Mild, 0.1, 600));
  EXPECT_TRUE(Books.grants(&Hot, 0.5, 600));
}

TEST_F(OnePercent, ABidderThatHasLeftHoldsNobodyUp) {
  Books.addKernel();
  int Hot = 0, Mild = 0;
  EXPECT_FALSE(Books.grants(&Hot, 0.5, 1e6));
  Now = 1e6;
  EXPECT_TRUE(Books.grants(&Mild, 0.1, 600));
}

TEST_F(OnePercent, OnlyAMajorKernelMayOverdrawAndOnlyByTheFirstLooks) {
  for (int Kernel = 0; Kernel < 100; ++Kernel)
    Books.addKernel();
  Books.spend(Cost::Watching, 10'000);
  Books.spend(Cost::Trials, 500);
  Stake Major(Books, {}), Minor(Books, {});
  Major.addWork(100, 200);
  Minor.addWork(1, 200);
  Now = 200'000;
  EXPECT_TRUE(Books.grants(&Major, 0.5, 600, Major.credit()));
  EXPECT_FALSE(Books.grants(&Major, 0.5, 1'200, Major.credit()));
  EXPECT_EQ(Minor.credit(), 0);
  Books.spend(Cost::Watching, 1e6);
  EXPECT_FALSE(Books.affords(-Major.credit()));
}

TEST_F(OnePercent, MetersInsideOneAnotherCountTimeOnce) {
  {
    Ledger::Meter Outer(Books, Cost::Watching);
    Now += 1;
    Ledger::Meter Free(Books, std::nullopt);
    Now += 10;
    Ledger::Meter Inner(Books, Cost::Loads);
    Now += 100;
  }
  EXPECT_EQ(Books.account().Spent[size_t(Cost::Watching)], 1);
  EXPECT_EQ(Books.account().spent(), 101);
}

TEST_F(OnePercent, TimeBehindTheGPUsWorkIsPaidFromTheBudgetButNotReported) {
  Books.addKernel();
  Books.spend(Cost::Loads, 100);
  {
    Ledger::Meter Outer(Books, Cost::Watching);
    Now += 1'000;
    Outer.hide();
    Ledger::Meter Free(Books, std::nullopt);
    Now += 500;
    Ledger::Meter Inner(Books, Cost::Loads);
    Now += 4'000;
  }
  Now = 1e6;
  EXPECT_EQ(Books.account().on(Cost::Loads), 100);
  EXPECT_EQ(Books.account().spent(), 100);
  EXPECT_EQ(Books.account().Hidden, 5'000);
  EXPECT_TRUE(Books.affords(2'000));
  EXPECT_FALSE(Books.affords(4'000));

  for (bool WasIdle : {true, false, false, false})
    Books.noteStream(WasIdle);
  EXPECT_EQ(Books.account().on(Cost::Loads), 1'100) << "the GPU ran dry later";
  EXPECT_EQ(Books.account().Hidden, 3'750);
}

TEST_F(OnePercent, TheHostsShareNeedsIdleStreamsAndGapsBetweenKernels) {
  Books.addKernel();
  Now = 1e6;
  Books.addWork(600'000, nullptr);
  Books.noteStream(/*WasIdle=*/false);
  EXPECT_EQ(Books.hostShare(), 0) << "a library's kernels may fill the gaps";
  Books.noteStream(/*WasIdle=*/true);
  EXPECT_DOUBLE_EQ(Books.hostShare(), 0.4);
  Books.addWork(600'000, nullptr);
  EXPECT_EQ(Books.hostShare(), 0);
}

TEST_F(OnePercent, WorkersCostAsFarAsTheGPUWaitsForTheHost) {
  Books.addKernel();
  Books.addWorkers(2);
  Now = 500'000;
  Books.addWorkers(-1);
  Now = 1e6;
  EXPECT_EQ(Books.account().spent(), 0);
  EXPECT_TRUE(Books.affords(7'000));

  Books.noteStream(/*WasIdle=*/true);
  EXPECT_DOUBLE_EQ(Books.account().on(Cost::Compiles), 10'500);
  EXPECT_FALSE(Books.affords(0));
  EXPECT_TRUE(Books.affords(7'000 - Books.credit()));
  Books.noteEarlierRun({});
  EXPECT_EQ(Books.credit(), 0);
}

TEST_F(OnePercent, WhatTheHooksTakeOfASavingIsNotSpentAgain) {
  Books.addKernel();
  Books.save(50'000);
  Books.spend(Cost::Hooks, 30'000);
  EXPECT_TRUE(Books.affords(10'000));
  EXPECT_FALSE(Books.affords(11'000));
}

} // namespace
