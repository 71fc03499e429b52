// jitspec cache show: what an entry is, and what its key was made of.

#include "Catalog.h"
#include "Command.h"
#include "KernelNames.h"
#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache show", "Say what an entry is", run);
static cl::opt<std::string> Key(cl::Positional, cl::Required,
                                cl::desc("<key, or its start>"), cl::sub(Self));
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

static void print(raw_ostream &OS, const Entry &E) {
  auto Row = [&](StringRef Label, const std::string &Text) {
    if (!Text.empty())
      OS << formatv("{0,-12} {1}\n", Label, printable(Text));
  };
  auto Size = [](const std::string &Part) {
    return Part.empty() ? "" : formatBytes(Part.size());
  };
  const EntrySummary &Summary = E.Summary;
  Row("key", Summary.Key);
  Row("name", plainName(Summary.Name));
  if (plainName(Summary.Name) != Summary.Name)
    Row("symbol", Summary.Name);
  Row("arch", Summary.GPU.str());
  Row("facts", Summary.FactsText.empty() ? "none" : Summary.FactsText);
  Row("recipe", Summary.Recipe);
  Row("launch", describe(Summary.Rule));
  if (const std::optional<Resources> &Uses = Summary.Uses)
    Row("resources",
        formatv("{0} registers, {1} bytes of stack, {2} of shared memory, {3} "
                "spilled and {4} reloaded",
                Uses->Registers, Uses->Stack, Uses->Shared, Uses->SpillStores,
                Uses->SpillLoads));
  if (E.Details.Interface)
    Row("variables", join(E.Details.Interface->Kernel.Variables, ", "));
  for (const LoweredName &Name : E.Details.Names)
    Row("expression", Name.Expression + " = " + Name.Symbol);

  if (const std::optional<KeyInputs> &Inputs = E.Details.Inputs) {
    Row("made from", "bitcode for " + Inputs->Source.str());
    Row("code hash", Inputs->CodeHash);
    Row("flags", toJsonText(Inputs->Flags));
    Row("build", Inputs->Build);
  } else if (const std::optional<SourceKeyInputs> &Source = E.Details.Source) {
    Row("made from", nameOf(Source->From).str());
    Row("code hash", Source->Hash);
    Row("options", join(Source->Options, " "));
  }
  Row("tools", join(E.Details.Tools, "; "));
  if (Summary.CompileMicroseconds)
    Row("compile time",
        formatv("{0:f1} ms",
                static_cast<double>(Summary.CompileMicroseconds) / 1000));
  Row(nameOf(Summary.Kind), Size(E.Code));
  Row("ptx", Size(E.PTX));
  Row("ir", Size(E.IR));
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<Entry> Found = lookUpEntry(Tools->cache(), Key);
  if (!Found)
    return Found.takeError();
  if (Json)
    S.printJson(describeAsJson(*Found));
  else
    print(S.Out, *Found);
  return Done;
}
