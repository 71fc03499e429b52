#include "ArchFlags.h"
#include "Errors.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace jitspec;

/// Clang's driver does not know the family archs. For each it is given one that
/// is older than ours, and its jobs are corrected afterwards.
constexpr std::pair<Arch, Arch> Aliases[] = {
    {{100, 'f'}, {53}}, {{101, 'f'}, {60}}, {{103, 'f'}, {61}},
    {{110, 'f'}, {62}}, {{120, 'f'}, {70}}, {{121, 'f'}, {72}}};

static Arch nameForClang(Arch A) {
  for (auto [Family, Alias] : Aliases)
    if (A == Family)
      return Alias;
  return A;
}

Arch jitspec::archNamedByClang(StringRef Name) {
  Arch A = cantFail(Arch::parse(Name), "clang was given this arch");
  for (auto [Family, Alias] : Aliases)
    if (A == Alias)
      return Family;
  return A;
}

static Error check(Arch A, CudaVersion Cuda) {
  if (!clang::IsNVIDIAOffloadArch(
          clang::StringToOffloadArch(nameForClang(A).str())))
    return makeError("unknown GPU arch '" + A.str() +
                     "'; a build for an older arch also runs on newer GPUs");
  if (A < OldestArch)
    return makeError("jitspec cannot build for " + A.str() +
                     "; its oldest arch is " + OldestArch.str());
  if (!Cuda.buildsFor(A))
    return makeError("CUDA " + Cuda.str() + " cannot build for " + A.str() +
                     "; a build for an older arch also runs on newer GPUs");
  return Error::success();
}

static std::string flagFor(StringRef Name, bool Include) {
  return (Include ? "--offload-arch=" : "--no-offload-arch=") + Name.str();
}

Error ArchFlags::add(Arch A, bool Include) {
  if (Include)
    Included.insert(A);
  else
    Included.erase(A);
  HasArch |= Include;
  Flags.push_back(flagFor(nameForClang(A).str(), Include));
  return check(A, Plan.Cuda);
}

Error ArchFlags::addChosen() {
  for (const auto &[Source, Use] : Plan.Archs) {
    for (Arch Real : Use.Sass)
      if (Error E = check(Real, Plan.Cuda))
        return E;
    if (Error E = add(Source, /*Include=*/true))
      return E;
  }
  return Error::success();
}

Error ArchFlags::add(ArrayRef<const char *> Lists, bool Include) {
  for (StringRef List : Lists) {
    for (StringRef Text : split(List, ',')) {
      std::string Name = Text.trim().lower();
      if (Name == "native" || Name == "all") {
        Flags.push_back(flagFor(Name, Include));
        HasArch |= Include;
        HasNative |= Name == "native";
        if (Name == "all")
          Included.clear();
        continue;
      }
      Expected<Arch> A = Arch::parse(Text);
      if (Error E = A ? add(*A, Include) : A.takeError())
        return withContext(StringRef(flagFor("", Include)).drop_back(),
                           std::move(E));
      if (auto Use = Plan.Archs.find(*A); Use != Plan.Archs.end()) {
        Use->second.Sass.insert(*A);
        Use->second.Spare = false;
      }
    }
  }
  return Error::success();
}

std::vector<std::string> ArchFlags::finish(bool CompilesCuda) {
  if (!HasArch) {
    Flags.insert(Flags.begin(), flagFor(OldestArch.str(), true));
    Included = {OldestArch};
  }
  SmallVector<std::string> Numbers;
  for (Arch A : Included)
    if (!is_contained(Numbers, utostr(A.SM * 10)))
      Numbers.push_back(utostr(A.SM * 10));
  if (!HasNative)
    Plan.ArchList = join(Numbers, ",");

  // With nothing to compile, -fopenmp would make them mean OpenMP offloading.
  return CompilesCuda ? Flags : std::vector<std::string>();
}
