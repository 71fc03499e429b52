#include "SavedKernel.h"
#include "CheckFacts.h"
#include "Cubin.h"
#include "Errors.h"
#include "FileIO.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

static std::vector<StringRef> kernelsInPTX(StringRef PTX) {
  std::vector<StringRef> Names;
  for (StringRef Line : split(PTX, '\n')) {
    StringRef Rest = Line.split("//").first.split(".entry").second;
    if (!Rest.empty() && isSpace(Rest.front()))
      Names.push_back(Rest.ltrim().take_until(
          [](char C) { return C == '(' || C == '{' || isSpace(C); }));
  }
  return Names;
}

static Expected<std::string> symbolInSource(const Entry &E, StringRef Name) {
  for (const LoweredName &Lowered : E.Details.Names)
    if (Name == Lowered.Expression)
      Name = Lowered.Symbol;
  std::vector<StringRef> Known = kernelsInPTX(E.PTX);
  if (Name.empty() && Known.size() == 1)
    Name = Known.front();
  std::string Choices = Known.empty() ? "" : "; it has " + join(Known, ", ");
  if (Name.empty())
    return makeError("name the kernel of entry " + E.Summary.Key + Choices);
  // The code of each function is in a section of this name.
  if (!StringRef(E.Code).contains(".text." + Name.str() + '\0') ||
      (!Known.empty() && !is_contained(Known, Name)))
    return makeError("entry " + E.Summary.Key + " has no kernel '" + Name +
                     "'" + Choices);
  return Name.str();
}

Expected<SavedKernel> extractKernel(const Entry &E, StringRef Name) {
  const EntrySummary &Summary = E.Summary;
  if (Summary.Kind != CodeKind::Cubin)
    return makeError("entry " + Summary.Key + " has no cubin");
  SavedKernel Saved{.Key = Summary.Key,
                    .Target = Summary.GPU,
                    .Rule = Summary.Rule,
                    .Interface = E.Details.Interface,
                    .Tools = E.Details.Tools,
                    .Cubin = E.Code};
  const std::optional<KeyInputs> &Inputs = E.Details.Inputs;
  if (Inputs)
    Saved.Target = assemblyArch(Inputs->Source, Summary.GPU);
  if (!Inputs || Inputs->Request.What != Unit::Kernel) {
    Expected<std::string> Symbol = symbolInSource(E, Name);
    if (!Symbol)
      return Symbol.takeError();
    Saved.Name = *Symbol;
    return Saved;
  }
  if (!Inputs->Request.Callees.empty())
    return makeError("entry " + Summary.Key +
                     " assumes the values of function "
                     "pointers, which mean nothing in another process");
  Saved.Name = Inputs->Request.Kernel;
  Saved.Recipe = Inputs->Request.Recipe;
  Saved.Assumed = Inputs->Request.Assumed;
  if (!Name.empty() && Name != Saved.Name)
    return makeError("entry " + Summary.Key + " has no kernel '" + Name +
                     "'; it has " + Saved.Name);
  return Saved;
}

std::string encodeSavedKernel(const SavedKernel &Kernel) {
  return seal(SavedKernelFormat, toJsonText(Kernel), Kernel.Cubin);
}

static bool isConsistent(const SavedKernel &Saved) {
  if (!Saved.Interface)
    return Saved.Assumed.empty();
  const auto &[Kernel, Variables] = *Saved.Interface;
  auto IsNamed = [](const VariableInfo &V, StringRef Name) {
    return V.Name == Name;
  };
  return Kernel.isConsistent() &&
         std::ranges::equal(Variables, Kernel.Variables, IsNamed) &&
         !errorToBool(checkFacts(Saved.Assumed, Kernel, Variables));
}

Expected<SavedKernel> decodeSavedKernel(StringRef Bytes) {
  Expected<Sealed> Envelope = unseal(SavedKernelFormat, Bytes);
  if (!Envelope)
    return Envelope.takeError();
  Expected<SavedKernel> Saved = fromJsonText<SavedKernel>(Envelope->Head);
  if (!Saved)
    return withContext("damaged saved kernel", Saved.takeError());
  Saved->Cubin = Envelope->Body;
  if (Envelope->Version == 1)
    Saved->Rule = LaunchRule::ofVersion1(Saved->Recipe, Saved->Assumed);
  if (Error E = cubinArch(Saved->Cubin).takeError())
    return withContext("damaged saved kernel", std::move(E));
  if (Envelope->size() != Bytes.size() || !isConsistent(*Saved))
    return makeError("damaged saved kernel: its parts do not match");
  return Saved;
}

Expected<SavedKernel> readSavedKernel(const std::string &Path) {
  Expected<std::string> Bytes = readWholeFile(Path, MaxEntrySize);
  if (!Bytes)
    return Bytes.takeError();
  Expected<SavedKernel> Saved = decodeSavedKernel(*Bytes);
  if (!Saved)
    return withContext(Path, Saved.takeError());
  return Saved;
}

bool isSavedKernelFile(const std::string &Path) {
  std::optional<InputFile> File = expectedToOptional(InputFile::open(Path));
  StringRef Magic = SavedKernelFormat.Magic;
  return File && expectedToOptional(File->read(0, Magic.size())) == Magic;
}

} // namespace jitspec
