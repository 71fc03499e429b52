// usage: jitspec-cache-speed NEW-FOLDER [ENTRIES]
//
// Fills a cache, then times hits, misses, stores and `jitspec cache list` in
// it, with the files in the page cache. Remove the folder afterwards.

#include "Cache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <chrono>
#include <random>

using namespace llvm;
using namespace jitspec;

static std::string keyOf(size_t Number) {
  return contentHash(std::to_string(Number));
}

/// With the sizes of a small real kernel.
static Entry entryOf(size_t Number) {
  return {.Summary = {.Key = keyOf(Number),
                      .Name = "_ZN4grid6shapedIfEEvPT_PKS1_5Shape",
                      .GPU = {90},
                      .FactsText =
                          "arg1=" + std::to_string(Number) + " block=128,1,1",
                      .Recipe = "early",
                      .CompileMicroseconds = 45000},
          .Code = std::string(4500, 'c'),
          .PTX = std::string(2000, 'p'),
          .IR = std::string(4000, 'i')};
}

static void measure(StringRef What, size_t Runs, function_ref<bool()> Run) {
  std::vector<double> Times;
  while (Times.size() < Runs) {
    auto Start = std::chrono::steady_clock::now();
    if (!Run()) {
      errs() << What << " went wrong\n";
      exit(1);
    }
    Times.push_back(std::chrono::duration<double, std::milli>(
                        std::chrono::steady_clock::now() - Start)
                        .count());
  }
  sort(Times);
  outs() << formatv(
      "{0,-12} median {1,9:f3} ms   99th percentile {2,9:f3} ms   {3} runs\n",
      What, Times[Runs / 2], Times[Runs * 99 / 100], Runs);
}

int main(int Count, char **Arguments) {
  size_t Entries = 100'000;
  if (Count < 2 || sys::fs::exists(Arguments[1]) ||
      (Count > 2 &&
       (StringRef(Arguments[2]).getAsInteger(10, Entries) || !Entries))) {
    errs() << "usage: jitspec-cache-speed NEW-FOLDER [ENTRIES]\n";
    return 2;
  }
  Cache Store({.CacheDir = Arguments[1], .CacheSize = {uint64_t(2) << 30}},
              [](const std::string &Text) { errs() << Text << '\n'; });
  ExitOnError Check("error: ");
  for (size_t I = 0; I < Entries; ++I)
    Check(Store.writableFolder().write({RecordKind::Entry, keyOf(I)},
                                       encodeEntry(entryOf(I))));

  std::mt19937 Random(1);
  measure("hit", 10000,
          [&] { return Store.find(keyOf(Random() % Entries)).has_value(); });
  measure("miss", 10000,
          [&] { return !Store.find(keyOf(Entries + Random())); });
  measure("store", 2000, [&] {
    return !errorToBool(Store.store(entryOf(Random() % Entries)));
  });

  std::string Tool =
      sys::path::parent_path(sys::fs::getMainExecutable(Arguments[0], nullptr))
          .str() +
      "/../../bin/jitspec";
  setenv("JITSPEC_CACHE_DIR", Arguments[1], 1);
  auto Run = [&](ArrayRef<StringRef> Line) {
    return sys::ExecuteAndWait(Tool, Line, std::nullopt,
                               {std::nullopt, StringRef(), std::nullopt}) == 0;
  };
  measure("list", 5, [&] { return Run({Tool, "cache", "list"}); });
  measure("list --json", 5,
          [&] { return Run({Tool, "cache", "list", "--json"}); });
}
