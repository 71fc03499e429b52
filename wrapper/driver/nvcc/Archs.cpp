#include "Archs.h"
#include "Errors.h"
#include "Installation.h"
#include "Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace jitspec;

std::vector<Arch> jitspec::allArchs(const NvccLine &Line) {
  return versionOfToolkit(Line.toolkitRoot()).archs();
}

/// For each of this machine's GPUs, the newest known arch that it can run.
static std::set<Arch> nativeArchs(ArrayRef<Arch> Known) {
  constexpr int MajorAttribute = 75, MinorAttribute = 76;
  auto Driver = sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  auto *Init =
      reinterpret_cast<int (*)(unsigned)>(Driver.getAddressOfSymbol("cuInit"));
  auto *Ask = reinterpret_cast<int (*)(int *, int, int)>(
      Driver.getAddressOfSymbol("cuDeviceGetAttribute"));
  std::set<Arch> Found;
  if (!Init || !Ask || Init(0))
    return Found;
  for (int Device = 0, Major = 0, Minor = 0;
       !Ask(&Major, MajorAttribute, Device) &&
       !Ask(&Minor, MinorAttribute, Device);
       ++Device) {
    const Arch *Newer = upper_bound(Known, Arch{unsigned(Major * 10 + Minor)});
    if (Newer != Known.begin())
      Found.insert(Newer[-1]);
  }
  return Found;
}

static Expected<Arch> parseArch(StringRef Text) {
  Text.consume_front_insensitive("lto_");
  return Arch::parse(Text);
}

static bool isVirtual(StringRef Text) {
  return Text.starts_with_insensitive("compute") ||
         Text.starts_with_insensitive("lto");
}

static SmallVector<StringRef> namesIn(StringRef List) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, ",[]\\\"' ");
  return Names;
}

namespace {
class ArchChooser {
public:
  explicit ArchChooser(const NvccLine &Line) : Line(Line) {}
  Error run();

  std::map<Arch, ArchUse> Uses;

private:
  Error addShorthand(StringRef Name);
  Error addCodes(StringRef Source, ArrayRef<StringRef> Codes);
  Error addGencode(StringRef Text);
  void addSass(Arch Source, Arch Real);
  void complete();

  const NvccLine &Line;
  std::set<Arch> Spares;
};
} // namespace

/// An -arch without -code.
Error ArchChooser::addShorthand(StringRef Name) {
  bool Major = Name.equals_insensitive("all-major");
  if (Major || Name.equals_insensitive("all")) {
    std::vector<Arch> Known = allArchs(Line);
    for (Arch A : Known)
      if (!Major || A.SM % 10 == 0 || A == OldestArch)
        addSass(A, A);
    Uses[{Known.back().SM / 10 * 10}].NvccHasPtx = true;
    return Error::success();
  }
  if (Name.equals_insensitive("native")) {
    std::set<Arch> Native = nativeArchs(allArchs(Line));
    if (Native.empty()) {
      warn("-arch=native finds no GPU, so the arch is " + OldestArch.str());
      Native = {OldestArch};
    }
    for (Arch A : Native)
      addSass(A, A);
    return Error::success();
  }
  Expected<Arch> A = parseArch(Name);
  if (!A)
    return A.takeError();
  addSass(*A, *A);
  Uses[*A].NvccHasPtx = true;
  if (A->Suffix && Line.AsNvcc)
    Spares.insert({A->SM});
  return Error::success();
}

void ArchChooser::addSass(Arch Source, Arch Real) {
  if (!Line.AsNvcc || Source < OldestArch)
    Source = Real;
  // A device link makes one image of each arch that it has bitcode for.
  if (Line.isRelocatable() && Source != Real) {
    if (sassRunsOn(Source, Real) && Source.Suffix == Real.Suffix) {
      Real = Source;
    } else {
      warn("relocatable device code for " + Real.str() +
           " is compiled for that arch, and not for " + Source.str());
      Source = Real;
    }
  }
  Uses[Source].Sass.insert(Real);
}

Error ArchChooser::addCodes(StringRef SourceName, ArrayRef<StringRef> Codes) {
  for (StringRef Name : Codes) {
    Arch Source, Code;
    if (Error E = joinErrors(
            parseArch(Name).moveInto(Code),
            parseArch(SourceName.empty() ? Name : SourceName).moveInto(Source)))
      return E;
    if (!compilesFor(Source, Code))
      return makeError("code for '" + Name + "' cannot be made from '" +
                       SourceName + "'");
    if (isVirtual(Name))
      Uses[Line.AsNvcc && Source >= OldestArch ? Source : Code].NvccHasPtx =
          true;
    else
      addSass(Source, Code.Suffix ? Code : assemblyArch(Source, Code));
  }
  return Error::success();
}

Error ArchChooser::addGencode(StringRef Text) {
  StringRef Source;
  SmallVector<StringRef> Codes;
  bool InCodes = false;
  for (StringRef Name : namesIn(Text)) {
    if (Name.consume_front("arch=")) {
      Source = Name;
      InCodes = false;
      continue;
    }
    InCodes |= Name.consume_front("code=");
    if (InCodes && !Name.empty())
      Codes.push_back(Name);
  }
  if (Codes.empty())
    return makeError("'" + Text +
                     "' is not a value of '-gencode': it takes one such as "
                     "arch=compute_80,code=sm_80");
  return addCodes(Source, Codes);
}

void ArchChooser::complete() {
  // Where nvcc would leave all to the driver's JIT, SASS only saves time.
  for (auto &[Source, Use] : Uses)
    if (Use.Sass.empty())
      Use.Sass = {Source};
  for (const ArchUse &Use : make_second_range(Uses))
    for (Arch Real : Use.Sass)
      Spares.erase(Real);
  for (Arch A : Spares)
    Uses.try_emplace(A, ArchUse{.NvccHasPtx = true, .Spare = true});
}

Error ArchChooser::run() {
  Words Names;
  for (const Argument &A : Line.Args) {
    if (!A.is(Opt::Architecture))
      continue;
    if (Line.AsNvcc && !Names.empty() && Names != A.Values)
      warn("-arch is given more than once, and only the last counts");
    if (Line.AsNvcc)
      Names.clear();
    append_range(Names, A.Values);
  }

  std::string Codes = join(Line.all(Opt::Code), ",");
  if (!Codes.empty() && Names.size() != 1)
    return makeError("-code needs one -arch, such as -arch=compute_80");
  for (StringRef Name : Names)
    if (Error E =
            Codes.empty() ? addShorthand(Name) : addCodes(Name, namesIn(Codes)))
      return E;
  for (StringRef Text : Line.all(Opt::Gencode))
    if (Error E = addGencode(Text))
      return E;
  complete();
  return Error::success();
}

Expected<std::map<Arch, ArchUse>> jitspec::chooseArchs(const NvccLine &Line) {
  ArchChooser Chooser(Line);
  if (Error E = Chooser.run())
    return E;
  return std::move(Chooser.Uses);
}
