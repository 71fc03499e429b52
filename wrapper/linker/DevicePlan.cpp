#include "DevicePlan.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <set>

using namespace llvm;
using namespace jitspec;

static bool serves(const DeviceCode &Code, Arch Target) {
  if (Code.Target.Suffix)
    return Code.Target == Target;
  return Code.Bitcode.empty() && Code.Ptx.empty()
             ? sassRunsOn(Code.Target, Target)
             : compilesFor(Code.Target, Target);
}

static bool wantsSass(const DevicePlan &Plan) {
  return any_of(Plan.Parts, [&](const DevicePart &Part) {
    return Part.Code->Bitcode.empty() ||
           (Part.Code->Target == Plan.Target && Part.Code->WantsSass);
  });
}

/// Adds the newest code of \p Object that serves the plan, if it has any.
static bool addParts(const LinkObject &Object, DevicePlan &Plan) {
  std::optional<Arch> Best;
  for (const DeviceCode &Code : Object.Codes)
    if (serves(Code, Plan.Target) && Code.Target > Best)
      Best = Code.Target;
  for (const DeviceCode &Code : Object.Codes)
    if (Code.Target == Best)
      Plan.Parts.push_back({Object.Name, &Code});
  return Best.has_value();
}

/// Adds the options of \p From, with their values, that are not in \p Seen.
static void addNewOptions(ArrayRef<std::string> From, StringSet<> &Seen,
                          std::vector<std::string> &To) {
  StringSet<> Earlier = Seen;
  bool Keep = true;
  for (StringRef Word : From) {
    if (Word.starts_with("-")) {
      StringRef Name = Word.starts_with("-O") ? "-O" : Word.split('=').first;
      Keep = !Earlier.contains(Name);
      Seen.insert(Name);
    }
    if (Keep)
      To.push_back(Word.str());
  }
}

/// The instructions carry their own file's licence to fuse, and functions
/// compiled at -O0 are marked so. Hence the strictest contraction and the
/// highest level keep what each file asked for.
static CodegenFlags mergeFlags(std::vector<DevicePart> Parts) {
  auto Highest = max_element(Parts, [](DevicePart A, DevicePart B) {
    return A.Code->Flags.OptLevel < B.Code->Flags.OptLevel;
  });
  std::iter_swap(Parts.begin(), Highest);
  CodegenFlags Merged{.OptLevel = Parts.front().Code->Flags.OptLevel,
                      .FpContract = "fast"};

  // ptxas refuses to optimize and to keep full debug information.
  StringSet<> SeenPtxas, SeenLlvm;
  if (Merged.OptLevel)
    SeenPtxas = {"-g", "--dont-merge-basicblocks", "--return-at-end"};
  if (is_contained(Parts.front().Code->Flags.PtxasArgs, "-g"))
    SeenPtxas.clear();

  for (const DevicePart &Part : Parts) {
    const CodegenFlags &Flags = Part.Code->Flags;
    Merged.PtxVersion = std::max(Merged.PtxVersion, Flags.PtxVersion);
    if (Flags.FpContract == "off" || Merged.FpContract == "fast")
      Merged.FpContract = Flags.FpContract;
    addNewOptions(Flags.PtxasArgs, SeenPtxas, Merged.PtxasArgs);
    addNewOptions(Flags.LlvmArgs, SeenLlvm, Merged.LlvmArgs);
  }
  return Merged;
}

/// Options on the link line win over those of the objects.
static void applyLinkLine(std::vector<std::string> &Options,
                          ArrayRef<std::string> Winners) {
  StringSet<> Seen;
  std::vector<std::string> Merged;
  addNewOptions(Winners, Seen, Merged);
  addNewOptions(Options, Seen, Merged);
  Options = std::move(Merged);
}

static std::string archsOf(const LinkObject &Object) {
  std::set<std::string> Names;
  for (const DeviceCode &Code : Object.Codes)
    Names.insert(Code.Target.str());
  return Object.Name + " (" + join(Names, ", ") + ")";
}

Expected<std::vector<DevicePlan>>
jitspec::planDeviceLinks(ArrayRef<const LinkObject *> Objects,
                         const WrapperArgs &Args, CudaVersion Cuda) {
  // The objects of another toolkit may have code for other archs.
  std::set<Arch> Archs;
  for (const LinkObject *Object : Objects)
    for (const DeviceCode &Code : Object->Codes)
      if (Cuda.buildsFor(Code.Target))
        Archs.insert(Code.Target);

  std::vector<DevicePlan> Plans;
  std::set<std::string> Conflicts;
  for (Arch Target : Archs) {
    DevicePlan Plan{.Target = Target};
    const auto *Unfit = find_if(
        Objects, [&](const LinkObject *O) { return !addParts(*O, Plan); });
    if (Unfit != Objects.end()) {
      Conflicts.insert(archsOf(**Unfit));
      continue;
    }
    Plan.WantsSass = wantsSass(Plan);
    Plan.Renamed = nameStatics(Objects);
    Plan.Flags = mergeFlags(Plan.Parts);
    Plan.Flags.PtxVersion = std::min(Plan.Flags.PtxVersion, Cuda.ptxVersion());
    applyLinkLine(Plan.Flags.PtxasArgs,
                  Args.List.getAllArgValues(OPT_ptxas_arg));
    applyLinkLine(Plan.Flags.LlvmArgs, Args.List.getAllArgValues(OPT_mllvm));
    Plan.WantsPtx = Args.Ptx.includes(
        Target, any_of(Plan.Parts, [](const DevicePart &Part) {
          return Part.Code->WantsPtx;
        }));
    Plans.push_back(std::move(Plan));
  }
  if (Archs.empty() && !Objects.empty())
    return makeError("CUDA " + Cuda.str() + " cannot link " +
                     archsOf(*Objects.front()));
  if (Plans.empty() && !Objects.empty())
    return makeError("the device code has no arch in common: " +
                     join(Conflicts, ", "));
  return Plans;
}
