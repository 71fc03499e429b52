// jitspec cache stats: how much each folder holds, and of what.

#include "Catalog.h"
#include "Command.h"
#include "Text.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache stats", "Say how much the cache holds", run);
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  const Cache &Store = Tools->cache();
  std::map<Arch, uint64_t> PerArch;
  uint64_t Variants = 0, Microseconds = 0;
  for (const ListedEntry &Listed : listEntries(Store)) {
    ++PerArch[Listed.Summary.GPU];
    Variants += !Listed.Summary.FactsText.empty();
    Microseconds += Listed.Summary.CompileMicroseconds;
  }
  const CacheFolder &Own = Store.writableFolder();
  FolderStatistics Totals = statistics(Own);
  auto Record = [](const CacheFolder &Folder, const FolderStatistics &Held) {
    return json::Object{{"folder", encode(Folder.root())},
                        {"entries", Held.Entries},
                        {"profiles", Held.Profiles},
                        {"size", Held.Bytes}};
  };

  if (Json) {
    json::Object Result = Record(Own, Totals), Archs;
    json::Array ReadOnly;
    for (const CacheFolder &Folder : Store.folders().drop_back())
      ReadOnly.push_back(Record(Folder, statistics(Folder)));
    for (auto [GPU, Count] : PerArch)
      Archs[GPU.str()] = Count;
    Result["limit"] = Store.sizeLimit();
    Result["read_only"] = std::move(ReadOnly);
    Result["archs"] = std::move(Archs);
    Result["variants"] = Variants;
    Result["compile_us"] = Microseconds;
    S.printJson(std::move(Result));
    return Done;
  }

  auto Row = [&](StringRef Label, const Twine &Text) {
    S.Out << formatv("{0,-12} {1}\n", Label, printable(Text.str()));
  };
  Row("folder", Own.root().empty() ? "none" : Own.root());
  Row("entries", Twine(Totals.Entries));
  Row("profiles", Twine(Totals.Profiles));
  Row("size", formatBytes(Totals.Bytes));
  Row("limit", Store.sizeLimit() ? formatBytes(Store.sizeLimit()) : "none");
  for (const CacheFolder &Folder : Store.folders().drop_back()) {
    FolderStatistics Held = statistics(Folder);
    Row("read-only", Folder.root() + ", " +
                         counted(Held.Entries, "entry", "entries") + ", " +
                         formatBytes(Held.Bytes));
  }
  for (auto [GPU, Count] : PerArch)
    Row(GPU.str(), counted(Count, "entry", "entries"));
  Row("variants", Twine(Variants));
  Row("compile time",
      formatv("{0:f2} s", static_cast<double>(Microseconds) / 1e6));
  return Done;
}
