// jitspec inspect: the images in a file, and what can be specialized in each of
// its kernels.

#include "Command.h"
#include "KernelNames.h"
#include "ProgramFile.h"
#include "SavedKernel.h"
#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("inspect", "List the images and kernels in a file", run);
static cl::opt<std::string>
    Input(cl::Positional, cl::Required, cl::sub(Self),
          cl::desc("<executable, library, object, fatbinary or saved kernel>"));
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

template <class T> static std::string namesOf(const std::vector<T> &Values) {
  return join(map_range(Values, nameOf<T>), ", ");
}

static void printField(raw_ostream &OS, const Field &F) {
  std::string Name = "arg" + fieldName(F.Param, F.Offset);
  std::string Type = nameOf(F.Kind).str();
  if (F.Kind == FieldKind::Integer || F.Kind == FieldKind::Float)
    Type += std::to_string(F.Size * 8);
  std::string Use = namesOf(F.Roles);
  if (F.Kind == FieldKind::Pointer)
    Use = Use.empty() ? "alignment" : "alignment, " + Use;
  if (F.Weight)
    Use += formatv(" (weight {0})", F.Weight);
  OS << formatv("  {0,-10} {1,-10} {2}\n", Name, Type,
                Use.empty() ? "not worth a variant" : StringRef(Use).ltrim());
}

static void printKernel(raw_ostream &OS, const KernelInfo &Kernel,
                        const ModuleInfo &Module) {
  std::string Plain = plainName(Kernel.Name);
  OS << "kernel " << printable(Plain) << '\n';
  auto Row = [&](StringRef Label, const std::string &Text) {
    OS << formatv("  {0,-10} {1}\n", Label, printable(Text));
  };
  if (Plain != Kernel.Name)
    Row("symbol", Kernel.Name);
  if (!Kernel.Hazards.empty()) {
    Row("hazards", namesOf(Kernel.Hazards) +
                       (Kernel.CalledPointers.empty()
                            ? "; it is never specialized"
                            : "; it is specialized only on known callees"));
    if (Kernel.CalledPointers.empty())
      return;
  }
  for (const Field &F : Kernel.Fields)
    printField(OS, F);
  if (Kernel.BlockWeight)
    Row("block", formatv("its size (weight {0})", Kernel.BlockWeight));
  if (Kernel.GridWeight)
    Row("grid", formatv("its size (weight {0})", Kernel.GridWeight));
  if (Kernel.Touched.allowsDistinct())
    Row("distinct",
        Kernel.Touched.boundedPart().allowsDistinct()
            ? "that its pointers reach memory that does not overlap"
            : "only in a saved kernel, as its accesses have no bounds");
  for (const Cell &C : Kernel.Cells)
    if (C.canBeFact())
      Row("cell", formatv("{0} ({1} bytes)", describe(C.At), C.Size));
  for (const std::string &Name : Kernel.Replaceables)
    Row("function", plainName(Name) + " can be replaced");
  for (const std::string &Name : Kernel.Variables) {
    const VariableInfo *Variable = Module.findVariable(Name);
    Row(Variable && Variable->Foldable ? "constant" : "variable", Name);
  }
}

namespace {

/// Collects both forms, since nothing is printed until all is known to be
/// sound.
struct Listing {
  std::string ImageText, KernelText;
  json::Array Images, Kernels;
  bool SeveralModules = false;

  Error addModule(size_t Index, const EmbeddedModule &Module);
  Error addKernels(size_t Index, const Image &Bitcode, bool Several);
};

} // namespace

Error Listing::addKernels(size_t Index, const Image &Bitcode, bool Several) {
  Expected<BitcodeImage> Opened = BitcodeImage::open(Bitcode.Payload);
  if (!Opened)
    return Opened.takeError();
  if (Error E = Opened->compressedBitcode().takeError())
    return E;
  Expected<std::vector<KernelInfo>> All = Opened->kernels();
  if (!All)
    return All.takeError();
  raw_string_ostream OS(KernelText);
  if (Several && !All->empty())
    OS << formatv("\nmodule {0}, {1}:\n", Index, Bitcode.Target.str());
  for (const KernelInfo &Kernel : *All) {
    if (!Json) {
      printKernel(OS << '\n', Kernel, Opened->module());
      continue;
    }
    json::Object Record = std::move(*encode(Kernel).getAsObject());
    Record["name"] = encode(Kernel.Name);
    Record["demangled"] = encode(plainName(Kernel.Name));
    Record["module"] = Index;
    Record["arch"] = Bitcode.Target.str();
    Record["llvm"] = encode(Opened->module().LlvmVersion);
    Kernels.push_back(std::move(Record));
  }
  return Error::success();
}

Error Listing::addModule(size_t Index, const EmbeddedModule &Module) {
  auto IsBitcode = [](const Image &I) { return I.Kind == ImageKind::Bitcode; };
  bool Several = SeveralModules || count_if(Module.Images, IsBitcode) > 1;
  for (const Image &I : Module.Images) {
    ImageText += formatv("{0,-8} {1,-8} {2,9} bytes", imageKindName(I.Kind),
                         I.Target.str(), I.Payload.size());
    if (SeveralModules)
      ImageText += formatv("  module {0}", Index);
    ImageText += I.Compressed ? "  compressed by nvcc\n" : "\n";
    Images.push_back(json::Object{{"kind", imageKindName(I.Kind)},
                                  {"arch", I.Target.str()},
                                  {"size", I.Payload.size()},
                                  {"module", Index}});
    if (IsBitcode(I))
      if (Error E = addKernels(Index, I, Several))
        return E;
  }
  return Error::success();
}

static Expected<ExitStatus> inspectSavedKernel(Session &S) {
  Expected<SavedKernel> Saved = readSavedKernel(Input);
  if (!Saved)
    return Saved.takeError();
  if (Json) {
    S.printJson(encode(*Saved));
    return Done;
  }
  const KernelInfo *Kernel =
      Saved->Interface ? &Saved->Interface->Kernel : nullptr;
  S.Out << formatv("sass     {0,-8} {1,9} bytes\n\nsaved kernel {2}\n"
                   "  symbol     {3}\n  facts      {4}\n",
                   Saved->Target.str(), Saved->Cubin.size(),
                   printable(plainName(Saved->Name)), printable(Saved->Name),
                   printable(describe(Saved->Assumed, Kernel)));
  if (Kernel)
    for (const std::string &Name : Kernel->Variables)
      S.Out << "  variable   " << printable(Name) << '\n';
  return Done;
}

static Expected<ExitStatus> run(Session &S) {
  if (isSavedKernelFile(Input))
    return inspectSavedKernel(S);
  Expected<ProgramFile> Program = ProgramFile::open(Input);
  if (!Program)
    return Program.takeError();
  Listing All{.SeveralModules = Program->modules().size() > 1};
  for (auto [Index, Module] : enumerate(Program->modules()))
    if (Error E = All.addModule(Index, Module))
      return withContext(Input, std::move(E));

  if (Json)
    S.printJson(json::Object{{"images", std::move(All.Images)},
                             {"kernels", std::move(All.Kernels)}});
  else
    S.Out << All.ImageText << All.KernelText;
  return Done;
}
