// Storing, finding, trusting and evicting.

#include "CacheFixture.h"
#include "Eviction.h"
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace jitspec;

namespace {

using Store = CacheFixture;

mode_t modeOf(const std::string &Path) {
  struct stat Status = {};
  stat(Path.c_str(), &Status);
  return Status.st_mode & 0777;
}

TEST_F(Store, GivesBackWhatWasStored) {
  EXPECT_FALSE(cache().find(keyOf(1)));
  EXPECT_FALSE(sys::fs::exists(Config.CacheDir)) << "a miss writes nothing";
  store(1);
  std::optional<CompiledCode> Code = cache().find(keyOf(1));
  ASSERT_TRUE(Code);
  EXPECT_EQ(Code->Bytes, sampleEntry(1).Code);
  EXPECT_EQ(Code->CompileMicroseconds, 7U);
  EXPECT_EQ(encodeEntry(*cache().findEntry(keyOf(1))),
            encodeEntry(sampleEntry(1)));
  EXPECT_FALSE(has(2));
  EXPECT_EQ(Warnings, "");
}

TEST_F(Store, NeverMakesAPathOfABadKey) {
  Entry Bad = sampleEntry(1);
  Bad.Summary.Key = "./../outside-of-the-cache-folder";
  EXPECT_MENTIONS(failure(cache().store(Bad)), "is not a cache key");
  EXPECT_FALSE(cache().find(Bad.Summary.Key));
}

TEST_F(Store, IsCreatedPrivate) {
  mode_t Before = umask(0);
  store(1);
  umask(Before);
  EXPECT_EQ(modeOf(Config.CacheDir), 0700U);
  EXPECT_EQ(modeOf(pathOf(1)), 0600U);
}

TEST_F(Store, UsesAFolderThatOthersCanWriteOnlyWhenTold) {
  store(1);
  for (mode_t Mode : {0770, 0707}) {
    chmod(Config.CacheDir.c_str(), Mode);
    EXPECT_FALSE(cache().find(keyOf(1)));
    EXPECT_MENTIONS(std::exchange(Warnings, ""), "JITSPEC_CACHE_SHARED=1");
    EXPECT_MENTIONS(failure(cache().store(sampleEntry(2))), "others can write");
  }
  chmod(Config.CacheDir.c_str(), 0770);
  Config.SharedCache = true;
  EXPECT_TRUE(has(1));
  store(2);
  EXPECT_EQ(modeOf(pathOf(2)), 0660U) << "the group can use it";
}

TEST_F(Store, DistrustsAnEntryThatOthersCanWrite) {
  store(1);
  chmod(pathOf(1).c_str(), 0666);
  EXPECT_FALSE(has(1));
}

TEST_F(Store, DistrustsAnotherUsersFolder) {
  store(1);
  if (chown(Config.CacheDir.c_str(), geteuid() + 1, -1))
    GTEST_SKIP() << "only root can give a folder away";
  EXPECT_FALSE(has(1));
  Config.ReadOnlyCaches = std::exchange(Config.CacheDir, Top + "/own");
  EXPECT_TRUE(has(1)) << "naming it as read-only trusts its owner";
}

TEST_F(Store, SearchesReadOnlyFoldersFirstAndNeverWritesThem) {
  store(1, 10);
  storeProfile(5, "shipped");
  std::string Shipped = pathOf(1);
  setAge(Shipped, 1000);
  Config.ReadOnlyCaches = Top + "/absent::" + Config.CacheDir;
  Config.CacheDir = Top + "/own";
  store(1, 20);
  EXPECT_EQ(cache().find(keyOf(1))->Bytes.size(), 10U);
  EXPECT_EQ(listEntries(cache()).size(), 1U);
  EXPECT_LT(listEntries(cache())[0].LastUsed, time(nullptr) - 900);

  EXPECT_EQ(cache().readProfile(keyOf(5)), "shipped");
  storeProfile(5, "newer");
  EXPECT_EQ(cache().readAllProfiles(), std::vector<std::string>{"newer"});

  spill(Shipped, "damaged");
  EXPECT_EQ(cache().find(keyOf(1))->Bytes.size(), 20U);
  verifyCache(cache(), /*Repair=*/true);
  EXPECT_TRUE(sys::fs::exists(Shipped));
}

TEST_F(Store, LosesNoConcurrentUpdateOfAProfile) {
  {
    std::vector<std::jthread> Threads;
    for (int I = 0; I < 4; ++I)
      Threads.emplace_back([Shared = cache()] {
        for (int J = 0; J < 10; ++J)
          cantFail(Shared.updateProfile("any text", [](const auto &Old) {
            return Old.value_or("") + "x";
          }));
      });
  }
  EXPECT_EQ(cache().readProfile("any text"), std::string(40, 'x'));
}

TEST_F(Store, CompletesKeys) {
  for (int I = 0; I < 40; ++I)
    store(I);
  EXPECT_EQ(
      cantFail(completeKey(cache(), StringRef(keyOf(3)).take_front(7).upper())),
      keyOf(3));
  EXPECT_EQ(cantFail(completeKey(cache(), keyOf(99))), std::nullopt);
  EXPECT_MENTIONS(failure(completeKey(cache(), "../x")), "is not a key");
  int Ambiguous = 0;
  for (char Digit : StringRef("0123456789abcdef"))
    Ambiguous += StringRef(failure(completeKey(cache(), {&Digit, 1})))
                     .contains("keys start with");
  EXPECT_GT(Ambiguous, 0);
}

TEST_F(Store, ListsAnEntryWithALongHead) {
  Entry Long = sampleEntry(1);
  Long.Summary.Name = std::string(100000, 'n');
  cantFail(cache().store(Long));
  ASSERT_EQ(listEntries(cache()).size(), 1U);
  EXPECT_EQ(listEntries(cache())[0].Summary.Name, Long.Summary.Name);
}

TEST_F(Store, EvictsTheLeastRecentlyUsed) {
  Config.CacheSize.Bytes = 55000;
  for (int I = 0; I < 5; ++I) {
    store(I, 10000);
    setAge(pathOf(I), 1000 - I);
  }
  EXPECT_TRUE(cache().find(keyOf(0)));
  store(5, 10000);
  std::string Kept;
  for (int I = 0; I < 6; ++I)
    Kept += has(I) ? std::to_string(I) : "";
  EXPECT_EQ(Kept, "0345");
}

TEST_F(Store, StaysWithinItsLimitWhateverBecomesOfTheLedger) {
  Config.CacheSize.Bytes = 20000;
  std::string Ledger = Config.CacheDir + "/locks/jitspec.usage";
  for (int I = 0; I < 200; ++I) {
    store(I, 1000);
    ASSERT_LE(statistics(cache().writableFolder()).Bytes, 20000U) << I;
    if (I == 50)
      unlink(Ledger.c_str());
    if (I == 100)
      spill(Ledger, "scanned nonsense\n");
  }
  EXPECT_TRUE(has(199));
}

TEST_F(Store, PrunesByAge) {
  store(1);
  store(2);
  setAge(pathOf(1), 7200);
  EXPECT_EQ(cantFail(prune(cache().writableFolder(), {.MaxIdleSeconds = 3600}))
                .Entries,
            1U);
  EXPECT_TRUE(has(2));
}

TEST_F(Store, ClearTouchesNothingButRecords) {
  store(1);
  storeProfile(1, "profile");
  const std::string &Root = Config.CacheDir;
  std::string Shard = Root + "/" + keyOf(1).substr(0, 2),
              Outside = Top + "/outside";
  mkdir(Outside.c_str(), 0700);
  std::string Linked = Shard + "/" + keyOf(1).substr(0, 31) + "g";
  Linked.back() = keyOf(1).back() == '0' ? '1' : '0';
  std::vector<std::string> Others = {
      Root + "/notes.txt",       Root + "/" + keyOf(2) + ".entry",
      Shard + "/thesis.entry",   pathOf(1) + ".backup",
      Root + "/drafts/letter.1", Root + "/locks/door",
      Root + "/profiles/me.jpg", Outside + "/" + keyOf(3) + ".entry"};
  for (const std::string &Path : Others) {
    spill(Path, "precious");
    setAge(Path, 100000);
  }
  std::string LinkedShard = Root + "/" + keyOf(3).substr(0, 2);
  ASSERT_EQ(symlink(Outside.c_str(), LinkedShard.c_str()), 0);
  ASSERT_EQ(symlink(Others.back().c_str(), (Linked + ".entry").c_str()), 0);
  std::string Draft = Root + "/drafts/" + keyOf(4) + ".0123";
  spill(Draft, "left by a killed writer");
  setAge(Draft, 100000);

  EXPECT_MENTIONS(failure(cache().store(sampleEntry(3))), "is in the way");
  PruneResult Removed =
      cantFail(prune(cache().writableFolder(), {.MaxBytes = 0}));
  EXPECT_EQ(Removed.Entries, 1U);
  EXPECT_EQ(Removed.Profiles, 1U);
  EXPECT_FALSE(sys::fs::exists(Draft));
  for (const std::string &Path : Others)
    EXPECT_EQ(slurp(Path), "precious");
  EXPECT_TRUE(sys::fs::is_symlink_file(Linked + ".entry"));
}

} // namespace
