#ifndef JITSPEC_TEST_CACHEFIXTURE_H
#define JITSPEC_TEST_CACHEFIXTURE_H

#include "Catalog.h"
#include "Verification.h"
#include "llvm/Support/FileSystem.h"
#include "gtest/gtest.h"
#include <fcntl.h>
#include <fstream>

namespace jitspec {

/// The message of a failure, or "".
inline std::string failure(llvm::Error E) {
  return llvm::toString(std::move(E));
}
template <class T> std::string failure(llvm::Expected<T> Value) {
  return failure(Value.takeError());
}

#define EXPECT_MENTIONS(Text, Part)                                            \
  do {                                                                         \
    std::string Actual = Text;                                                 \
    EXPECT_NE(Actual.find(Part), std::string::npos) << Actual;                 \
  } while (false)

inline std::string keyOf(int Number) {
  return contentHash(std::to_string(Number));
}

inline Entry sampleEntry(int Number, size_t Size = 100) {
  return {.Summary = {.Key = keyOf(Number),
                      .Name = "kernel",
                      .GPU = {90},
                      .CompileMicroseconds = 7},
          .Details = {.Tools = {"tool 1"}},
          .Code = std::string(Size, static_cast<char>('a' + Number % 26)),
          .PTX = "ptx",
          .IR = "ir"};
}

inline std::string slurp(const std::string &Path) {
  return llvm::cantFail(readWholeFile(Path, MaxEntrySize));
}

inline void spill(const std::string &Path, const std::string &Bytes) {
  std::ofstream(Path, std::ios::binary) << Bytes;
  chmod(Path.c_str(), 0600);
}

inline void setAge(const std::string &Path, time_t Seconds) {
  timespec Then{time(nullptr) - Seconds, 0}, Times[] = {Then, Then};
  utimensat(AT_FDCWD, Path.c_str(), Times, 0);
}

class CacheFixture : public testing::Test {
protected:
  CacheFixture() {
    llvm::SmallString<128> Path;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("jitspec-test", Path));
    Top = Path.str();
    Config.CacheDir = Top + "/cache";
  }
  ~CacheFixture() override { llvm::sys::fs::remove_directories(Top); }

  Cache cache() {
    return Cache(Config,
                 [this](const std::string &Text) { Warnings += Text + "\n"; });
  }
  std::string pathOf(int Number) {
    return cache().writableFolder().path({RecordKind::Entry, keyOf(Number)});
  }
  void store(int Number, size_t Size = 100) {
    EXPECT_EQ(failure(cache().store(sampleEntry(Number, Size))), "");
  }
  void storeProfile(int Number, const std::string &Text) {
    EXPECT_EQ(failure(cache().updateProfile(
                  keyOf(Number), [&](const auto &) { return Text; })),
              "");
  }
  bool has(int Number) { return cache().contains(keyOf(Number)); }

  std::string Top, Warnings;
  Settings Config;
};

} // namespace jitspec

#endif
