// Every fault is a miss that heals.

#include "CacheFixture.h"
#include "Eviction.h"
#include "Lease.h"
#include <atomic>
#include <csignal>
#include <random>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace jitspec;
using namespace std::chrono_literals;

static StringRef FailingCall;
static int FailingErrno;

static bool fails(StringRef Call) {
  if (Call == FailingCall)
    errno = FailingErrno;
  return Call == FailingCall;
}

extern "C" {
int __real_open(const char *, int, ...);
ssize_t __real_pread(int, void *, size_t, off_t);
ssize_t __real_write(int, const void *, size_t);
int __real_close(int);
int __real_rename(const char *, const char *);

int __wrap_open(const char *Path, int Flags, mode_t Mode) {
  return fails("open") ? -1 : __real_open(Path, Flags, Mode);
}
ssize_t __wrap_pread(int FD, void *To, size_t Size, off_t At) {
  return fails("pread") ? -1 : __real_pread(FD, To, Size, At);
}
ssize_t __wrap_write(int FD, const void *From, size_t Size) {
  // A disk fills up in the middle of a file.
  if (FailingCall == "write" && Size > 50)
    return __real_write(FD, From, 50);
  return fails("write") ? -1 : __real_write(FD, From, Size);
}
int __wrap_close(int FD) {
  int Result = __real_close(FD);
  return fails("close") ? -1 : Result;
}
int __wrap_rename(const char *From, const char *To) {
  return fails("rename") ? -1 : __real_rename(From, To);
}
}

namespace {

using Fault = CacheFixture;

struct Failing {
  Failing(StringRef Call, int Errno) {
    FailingCall = Call;
    FailingErrno = Errno;
  }
  ~Failing() { FailingCall = ""; }
};

template <class Body> pid_t spawn(Body Run) {
  pid_t Child = fork();
  if (!Child) {
    Run();
    _exit(0);
  }
  return Child;
}

/// Gives the status of the child.
int end(pid_t Child) {
  int Status = 0;
  kill(Child, SIGKILL);
  waitpid(Child, &Status, 0);
  return Status;
}

TEST_F(Fault, EveryTruncationAndBitFlipIsAMiss) {
  store(1, 20);
  std::string Path = pathOf(1), Sound = slurp(Path);
  for (size_t At = 0; At < Sound.size(); ++At) {
    EXPECT_NE(failure(decodeEntryCode(Sound.substr(0, At), keyOf(1))), "")
        << At;
    for (int Bit = 0; Bit < 8; ++Bit) {
      std::string Flipped = Sound;
      Flipped[At] ^= 1 << Bit;
      EXPECT_NE(failure(decodeEntryCode(Flipped, keyOf(1))), "") << At;
    }
  }
}

TEST_F(Fault, ADamagedEntryHeals) {
  store(1);
  store(2);
  std::string Sound = slurp(pathOf(1)), Flipped = Sound;
  Flipped.back() ^= 1;
  for (const std::string &Bytes :
       {std::string(), Sound.substr(0, Sound.size() / 2),
        std::string(Sound.size(), '\0'), Flipped, Sound + "x",
        slurp(pathOf(2))}) {
    spill(pathOf(1), Bytes);
    EXPECT_FALSE(cache().find(keyOf(1)));
    EXPECT_EQ(verifyCache(cache(), /*Repair=*/false).Damaged.size(), 1U);
    store(1);
    EXPECT_TRUE(cache().find(keyOf(1)));
  }
  EXPECT_EQ(Warnings, "");
}

TEST_F(Fault, APipeOrAHugeFileInPlaceOfAnEntryHeals) {
  store(1);
  ASSERT_EQ(truncate(pathOf(1).c_str(), off_t(100) << 30), 0);
  EXPECT_FALSE(has(1));
  EXPECT_TRUE(listEntries(cache()).empty());
  unlink(pathOf(1).c_str());
  ASSERT_EQ(mkfifo(pathOf(1).c_str(), 0600), 0);
  EXPECT_FALSE(has(1));
  store(1);
  EXPECT_TRUE(has(1));
}

TEST_F(Fault, AStaleHandleIsAMiss) {
  store(1);
  for (StringRef Call : {"open", "pread"}) {
    Failing Stale(Call, ESTALE);
    EXPECT_FALSE(cache().find(keyOf(1)));
  }
  EXPECT_TRUE(cache().find(keyOf(1)));
}

TEST_F(Fault, AFullOrReadOnlyDiskLeavesNothingBehind) {
  for (auto [Call, Errno] : {std::pair("open", EROFS),
                             {"write", ENOSPC},
                             {"close", EDQUOT},
                             {"rename", ESTALE}}) {
    std::string Message;
    {
      Failing Disk(Call, Errno);
      Message = failure(cache().store(sampleEntry(1)));
    }
    EXPECT_MENTIONS(Message, strerror(Errno));
    EXPECT_FALSE(sys::fs::exists(pathOf(1)));
    EXPECT_EQ(rmdir((Config.CacheDir + "/drafts").c_str()), 0) << Call;
  }
  store(1);
  EXPECT_TRUE(has(1));
}

TEST_F(Fault, AFileSizeLimitRaisesNoSignal) {
  pid_t Child = spawn([&] {
    rlimit Limit{10, 10};
    setrlimit(RLIMIT_FSIZE, &Limit);
    _exit(!errorToBool(
        cache().updateProfile("key", [](const auto &) { return "text"; })));
  });
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
}

TEST_F(Fault, ARemovedFolderComesBack) {
  Cache Open = cache();
  store(1);
  sys::fs::remove_directories(Config.CacheDir);
  EXPECT_FALSE(Open.find(keyOf(1)));
  EXPECT_EQ(failure(Open.store(sampleEntry(1))), "");
  EXPECT_TRUE(Open.find(keyOf(1)));
}

TEST_F(Fault, APruneDuringReadsGivesHitsOrMisses) {
  std::atomic<bool> Done = false;
  std::thread Churn([&, Own = cache()] {
    for (int I = 0; I < 100; ++I) {
      cantFail(Own.store(sampleEntry(1, 200000)));
      cantFail(prune(Own.writableFolder(), {.MaxBytes = 0}));
    }
    Done = true;
  });
  std::string Expected = sampleEntry(1, 200000).Code;
  for (Cache Reader = cache(); !Done;)
    if (std::optional<CompiledCode> Code = Reader.find(keyOf(1)))
      EXPECT_TRUE(Code->Bytes == Expected);
  Churn.join();
  EXPECT_EQ(Warnings, "");
}

TEST_F(Fault, AThousandKilledWritersLeaveNoDamage) {
  std::mt19937 Random(1);
  int Interrupted = 0;
  for (int Kills = 0; Kills < 1000; Kills += 4) {
    std::vector<pid_t> Writers;
    int Started[2];
    ASSERT_EQ(pipe(Started), 0);
    for (int I = 0; I < 4; ++I)
      Writers.push_back(spawn([&, First = Random() % 64] {
        Cache Own = cache();
        close(Started[1]);
        for (int N = First;; N = (N + 1) % 64) {
          // The other writers take no lease, and so are never caught asleep.
          if (I) {
            consumeError(
                Own.writableFolder().write({RecordKind::Entry, keyOf(N)},
                                           encodeEntry(sampleEntry(N, 30000))));
            continue;
          }
          consumeError(Own.store(sampleEntry(N, 30000)));
          consumeError(Own.updateProfile(keyOf(N % 4),
                                         [](const auto &) { return "text"; }));
        }
      }));
    close(Started[1]);
    char Byte;
    EXPECT_EQ(read(Started[0], &Byte, 1), 0);
    close(Started[0]);
    for (pid_t Writer : Writers) {
      std::this_thread::sleep_for(1us * (Random() % 500));
      ASSERT_EQ(end(Writer), SIGKILL);
    }
    ASSERT_TRUE(verifyCache(cache(), /*Repair=*/false).Damaged.empty())
        << Kills;
  }
  std::error_code Code;
  for (sys::fs::directory_iterator It(Config.CacheDir + "/drafts", Code), End;
       It != End; It.increment(Code))
    ++Interrupted;
  RecordProperty("interrupted", Interrupted);
  EXPECT_GT(Interrupted, 0) << "no kill hit a write, so nothing was shown";
  EXPECT_FALSE(listEntries(cache()).empty());
}

class Leases : public CacheFixture {
protected:
  /// A process that holds the lease and never renews it.
  pid_t startHolder() {
    pid_t Holder = spawn([&] {
      Lease Held(cache().writableFolder(), "name", 1h);
      Held.tryAcquire();
      raise(SIGSTOP);
    });
    waitpid(Holder, nullptr, WUNTRACED);
    return Holder;
  }
};

TEST_F(Leases, HaveOneHolderAtATime) {
  Lease Second(cache().writableFolder(), "name", 1h);
  {
    Lease First(cache().writableFolder(), "name", 1h);
    EXPECT_TRUE(First.tryAcquire());
    EXPECT_FALSE(Second.tryAcquire());
    EXPECT_TRUE(Lease(cache().writableFolder(), "other", 1h).tryAcquire());
  }
  EXPECT_TRUE(Second.tryAcquire());
}

TEST_F(Leases, OfAKilledHolderPassAtOnce) {
  pid_t Holder = startHolder();
  Lease Mine(cache().writableFolder(), "name", 1h);
  EXPECT_FALSE(Mine.tryAcquire());
  end(Holder);
  EXPECT_TRUE(Mine.tryAcquire());
}

TEST_F(Leases, OfAStoppedHolderPassToOneWaiter) {
  pid_t Holder = startHolder();
  {
    Lease First(cache().writableFolder(), "name", 50ms),
        Second(cache().writableFolder(), "name", 50ms);
    EXPECT_FALSE(First.tryAcquire());
    EXPECT_FALSE(Second.tryAcquire());
    std::this_thread::sleep_for(60ms);
    EXPECT_TRUE(First.tryAcquire());
    EXPECT_FALSE(Second.tryAcquire());
  }
  end(Holder);
  EXPECT_EQ(rmdir((Config.CacheDir + "/locks").c_str()), 0);
}

TEST_F(Leases, ThatAreRenewedStay) {
  Lease Held(cache().writableFolder(), "name", 1h),
      Waiter(cache().writableFolder(), "name", 5ms);
  ASSERT_TRUE(Held.tryAcquire());
  for (int I = 0; I < 5; ++I) {
    std::this_thread::sleep_for(10ms);
    Held.renew();
    EXPECT_FALSE(Waiter.tryAcquire());
  }
}

} // namespace
