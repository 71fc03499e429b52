// jitspec cache list: one line per entry.

#include "EntryFilter.h"
#include "KernelNames.h"
#include "Text.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache list", "List the entries", run);
static EntryFilter Filter(Self);
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

static void printLine(raw_ostream &OS, const ListedEntry &Listed) {
  const EntrySummary &E = Listed.Summary;
  OS << E.Key << "  " << left_justify(E.GPU.str(), 8)
     << left_justify(nameOf(E.Kind), 5)
     << right_justify(formatBytes(Listed.Size), 11) << "  "
     << formatTime(Listed.LastUsed) << "  " << printable(plainName(E.Name));
  if (!E.FactsText.empty())
    OS << "  " << printable(E.FactsText);
  if (!E.Recipe.empty())
    OS << "  [" << printable(E.Recipe) << ']';
  OS << '\n';
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<std::vector<ListedEntry>> Entries = Filter.select(Tools->cache());
  if (!Entries)
    return Entries.takeError();
  // Growing the output step by step would copy it again and again.
  S.Out.reserveExtraSpace(Entries->size() * 400);
  if (!Json) {
    for (const ListedEntry &Listed : *Entries)
      printLine(S.Out, Listed);
    return Done;
  }
  json::OStream Out(S.Out, /*IndentSize=*/2);
  Out.array([&] {
    for (const ListedEntry &Listed : *Entries)
      writeJson(Out, Listed);
  });
  S.Out << '\n';
  return Done;
}
