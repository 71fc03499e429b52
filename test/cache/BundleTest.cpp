#include "Bundle.h"
#include "CacheFixture.h"

using namespace llvm;
using namespace jitspec;

namespace {

class Bundles : public CacheFixture {
protected:
  Bundles() {
    store(1, 5);
    store(2, 5);
    storeProfile(3, "theirs");
    cantFail(exportBundle(cache(), {keyOf(1), keyOf(2)}, /*WithProfiles=*/true,
                          Path));
    Sound = slurp(Path);
    Config.CacheDir = Top + "/other";
  }

  std::string import(const std::string &Bytes) {
    spill(Path, Bytes);
    return failure(importBundle(cache(), Path));
  }

  std::string Path = Top + "/bundle", Sound;
};

TEST_F(Bundles, CarryEntriesAndProfiles) {
  BundleCounts Counts = cantFail(importBundle(cache(), Path));
  EXPECT_EQ(Counts.Entries, 2U);
  EXPECT_EQ(cache().readProfile(keyOf(3)), "theirs");
  cantFail(
      exportBundle(cache(), {keyOf(2), keyOf(1)}, /*WithProfiles=*/true, Path));
  EXPECT_EQ(slurp(Path), Sound) << "no path or time goes into a bundle";
}

TEST_F(Bundles, ReplaceOnlyWhatIsDamaged) {
  store(1, 50);
  store(2, 50);
  spill(pathOf(2), "damaged");
  storeProfile(3, "mine");
  EXPECT_EQ(cantFail(importBundle(cache(), Path)).Skipped, 2U);
  EXPECT_EQ(cache().find(keyOf(1))->Bytes.size(), 50U);
  EXPECT_EQ(cache().find(keyOf(2))->Bytes.size(), 5U);
  EXPECT_EQ(cache().readProfile(keyOf(3)), "mine");
}

TEST_F(Bundles, AreRefusedWholeAfterAnyDamage) {
  auto IsSound = [](const std::string &Bytes) {
    return !errorToBool(walkBundle(
        [&](uint64_t At, uint64_t Size) {
          return StringRef(Bytes).substr(At, Size).str();
        },
        [](const RecordName &, StringRef) { return Error::success(); }));
  };
  EXPECT_TRUE(IsSound(Sound));
  for (size_t At = 0; At < Sound.size(); ++At) {
    std::string Flipped = Sound;
    Flipped[At] ^= 1 << At % 8;
    EXPECT_FALSE(IsSound(Flipped)) << At;
    EXPECT_FALSE(IsSound(Sound.substr(0, At))) << At;
  }
  EXPECT_MENTIONS(import(Sound + "x"), "bytes follow its end");
  std::string Shorter = Sound;
  Shorter.erase(SealedHeaderSize, 8 + encodeEntry(sampleEntry(1, 5)).size());
  EXPECT_MENTIONS(import(Shorter), "not those that were exported");
  EXPECT_FALSE(sys::fs::exists(Config.CacheDir));
}

TEST_F(Bundles, CannotNameAPath) {
  Entry Bad = sampleEntry(1);
  Bad.Summary.Key = "./../outside-of-the-cache-folder";
  std::string Record = encodeEntry(Bad);
  uint64_t Size = Record.size();
  EXPECT_MENTIONS(import(Sound.substr(0, SealedHeaderSize) +
                         std::string(reinterpret_cast<char *>(&Size), 8) +
                         Record),
                  "no valid key");
}

TEST_F(Bundles, MustFitInTheCache) {
  Config.CacheSize.Bytes = 100;
  EXPECT_MENTIONS(import(Sound), "JITSPEC_CACHE_SIZE");
  EXPECT_FALSE(sys::fs::exists(Config.CacheDir));
}

} // namespace
