// jitspec cache export and import: carry entries to another cache in one file.

#include "Bundle.h"
#include "EntryFilter.h"
#include "Text.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> runExport(Session &S);
static Command
    Export("cache export",
           "Write entries, and without filters profiles, to a bundle",
           runExport);
static EntryFilter Filter(Export);
static cl::opt<std::string> Output("o", cl::Required, cl::value_desc("file"),
                                   cl::desc("The bundle"), cl::sub(Export));
static cl::opt<bool> WithProfiles(
    "profiles", cl::sub(Export),
    cl::desc("Include the profiles; by default, only if there is no filter"));

static Expected<ExitStatus> runImport(Session &S);
static Command Import("cache import", "Add the contents of a bundle",
                      runImport);
static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<bundle>"), cl::sub(Import));

static void print(raw_ostream &OS, StringRef Verb, const BundleCounts &Counts,
                  StringRef WhySkipped) {
  OS << Verb << ' ' << counted(Counts.Entries, "entry", "entries") << " and "
     << counted(Counts.Profiles, "profile", "profiles");
  if (Counts.Skipped)
    OS << "; " << Counts.Skipped << ' ' << WhySkipped;
  OS << '\n';
}

static Expected<ExitStatus> runExport(Session &S) {
  if (Output == "-")
    return usageError("a bundle goes to a file, not to standard output");
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<std::vector<ListedEntry>> Entries = Filter.select(Tools->cache());
  if (!Entries)
    return Entries.takeError();
  std::vector<std::string> Keys;
  for (const ListedEntry &Listed : *Entries)
    Keys.push_back(Listed.Summary.Key);
  bool Profiles =
      WithProfiles.getNumOccurrences() ? WithProfiles : !Filter.isActive();
  Expected<BundleCounts> Counts =
      exportBundle(Tools->cache(), Keys, Profiles, Output);
  if (!Counts)
    return Counts.takeError();
  print(S.Out, "exported", *Counts, "damaged and left out");
  return Done;
}

static Expected<ExitStatus> runImport(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<BundleCounts> Counts = importBundle(Tools->cache(), Input);
  if (!Counts)
    return Counts.takeError();
  print(S.Out, "imported", *Counts, "already cached");
  return Done;
}
