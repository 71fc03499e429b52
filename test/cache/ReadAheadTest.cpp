#include "ReadAhead.h"
#include "CacheFixture.h"

using namespace jitspec;

namespace {

struct ReadAheadTest : CacheFixture {
  /// Gives the key.
  std::string save(const std::string &Kernel, uint64_t Runs) {
    Profile P{.Kernel = Kernel, .GPU = {90}, .Runs = Runs};
    EXPECT_EQ(failure(Store.updateProfile(
                  P.key(), [&](const auto &) { return writeProfile(P); })),
              "");
    return P.key();
  }
  uint64_t runsOf(const std::string &Key) {
    return Reader.take(Key).value_or(Profile()).Runs;
  }

  Cache Store = cache();
  ReadAhead Reader{Store};
};

TEST_F(ReadAheadTest, GivesWhatItHasReadOnlyOnce) {
  std::string Key = save("step", 1);
  Reader.read({"step"});
  save("step", 2);
  EXPECT_EQ(runsOf(Key), 1U);
  EXPECT_EQ(runsOf(Key), 2U);
}

TEST_F(ReadAheadTest, SaysOnlyOnceThatThereIsNone) {
  Reader.read({"step"});
  std::string Key = save("step", 1);
  EXPECT_FALSE(Reader.take(Key));
  EXPECT_EQ(runsOf(Key), 1U);
}

TEST_F(ReadAheadTest, FindsWhatItHasNotLookedFor) {
  std::string Early = save("early", 1), Other = save("other", 2);
  EXPECT_EQ(runsOf(Early), 1U);
  Reader.read({"early"});
  save("early", 3);
  EXPECT_EQ(runsOf(Other), 2U);
  EXPECT_EQ(runsOf(Early), 3U);
}

TEST_F(ReadAheadTest, FindsThoseBeyondItsLimit) {
  std::vector<std::string> Kernels, Keys;
  for (int Number = 1; Number <= 600; ++Number)
    Keys.push_back(save(Kernels.emplace_back(std::to_string(Number)), Number));
  Reader.read(Kernels);
  for (auto [Index, Key] : llvm::enumerate(Keys))
    EXPECT_EQ(runsOf(Key), Index + 1);
}

} // namespace
