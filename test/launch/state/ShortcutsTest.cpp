#include "Shortcuts.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"

using namespace jitspec;

namespace {

TEST(Shortcuts, NearlyAllOfAHundredKernelsFindRoom) {
  std::vector<char> Code(1 << 20);
  for (size_t Distance = 16; Distance <= 1'600; Distance += 16) {
    Shortcuts Direct;
    unsigned Opened = 0;
    for (size_t Kernel : llvm::seq(100))
      if (Shortcuts::Key Key{.Handle = &Code[Kernel * Distance]};
          Direct.hasRoom(Key)) {
        Direct.open(Key, 2, [](uint64_t) {});
        Opened += Direct.take(Key);
      }
    EXPECT_GE(Opened, 85U) << Distance;
  }
}

TEST(Shortcuts, EachKeyGetsItsOwnLaunchesAndGivesBackTheRest) {
  // More than there is room for.
  std::vector<uint64_t> Counted(2'000);
  Shortcuts Direct;
  for (uint64_t &Count : Counted)
    if (Shortcuts::Key Key{.Handle = &Count}; Direct.hasRoom(Key))
      Direct.open(Key, Count = 3, [&Count](uint64_t Left) { Count -= Left; });
  std::vector<uint64_t> Taken(Counted.size());
  for (auto [Index, Count] : llvm::enumerate(Counted)) {
    EXPECT_FALSE(Direct.take({.Handle = &Count, .Magnitude = 8}));
    for (size_t Try = 0; Try < Index % 5; ++Try)
      Taken[Index] += Direct.take({.Handle = &Count});
  }
  Direct.close();
  EXPECT_EQ(Counted, Taken);
  EXPECT_GT(llvm::sum_of(Taken), 500U);
}

} // namespace
