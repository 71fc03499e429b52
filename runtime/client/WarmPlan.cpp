#include "WarmPlan.h"
#include "Errors.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace jitspec {
namespace {

class Planner {
public:
  Planner(const Cache &Store, const WarmOptions &Options)
      : Store(Store), GPU{Options.GPU.SM}, Eager(Options.Eager) {
    for (const Profile &P : Options.Profiles)
      ProfilesByKey[P.GenericKey].push_back(&P);
  }

  Error addModule(ArrayRef<Image> Images);
  WarmPlan Plan;

private:
  Error addKernel(const BitcodeImage &Image, const KernelInfo &Kernel,
                  bool NeedsGeneric);
  Error addRequest(const BitcodeImage &Image, const CompileRequest &Request,
                   uint32_t Instructions = 0);

  const Cache &Store;
  Arch GPU; ///< A device's own arch has no suffix.
  bool Eager;
  StringMap<std::vector<const Profile *>> ProfilesByKey;
  StringSet<> Keys;
};

} // namespace

Error Planner::addRequest(const BitcodeImage &Image,
                          const CompileRequest &Request,
                          uint32_t Instructions) {
  Expected<KeyInputs> Inputs = KeyInputs::of(Image, Request);
  if (!Inputs)
    return Inputs.takeError();
  EntrySummary Summary = summarize(Image, *Inputs);
  if (Keys.insert(Summary.Key).second)
    Plan.Compiles.push_back({Image.payload(), Request, Summary, Instructions,
                             Store.contains(Summary.Key)});
  return Error::success();
}

Error Planner::addKernel(const BitcodeImage &Image, const KernelInfo &Kernel,
                         bool NeedsGeneric) {
  CompileRequest Generic{Unit::Kernel, Kernel.Name, GPU};
  if (NeedsGeneric)
    if (Error E = addRequest(Image, Generic, Kernel.Instructions))
      return E;
  if (ProfilesByKey.empty())
    return Error::success();
  Expected<KeyInputs> Inputs = KeyInputs::of(Image, Generic);
  if (!Inputs)
    return Inputs.takeError();
  for (const Profile *P : std::exchange(ProfilesByKey[Inputs->key()], {})) {
    Plan.Profiles.push_back(*P);
    for (const CompileRequest &Variant : P->variantRequests())
      if (Error E = addRequest(Image, Variant, Kernel.Instructions))
        return E;
  }
  return Error::success();
}

Error Planner::addModule(ArrayRef<Image> Images) {
  auto [Sass, Ptx, Bitcode] = chooseImages(Images, GPU);
  bool HasSass = Sass != nullptr;
  if (HasSass)
    ++Plan.WithSass;
  else if (!Bitcode)
    ++(Ptx ? Plan.WithPTX : Plan.WithNothing);
  if (!Bitcode)
    return Error::success();

  Expected<BitcodeImage> Image = BitcodeImage::open(Bitcode->Payload);
  if (!Image)
    return Image.takeError();
  Expected<std::vector<KernelInfo>> Kernels = Image->kernels();
  if (!Kernels)
    return Kernels.takeError();
  bool NeedsHome = !Image->module().Variables.empty();
  for (const KernelInfo &Kernel : *Kernels) {
    if (!Kernel.Hazards.empty())
      NeedsHome = true;
    else if (Error E = addKernel(*Image, Kernel, !HasSass && !Eager))
      return E;
  }
  if (HasSass || (!NeedsHome && !Eager))
    return Error::success();
  return addRequest(*Image, {Eager ? Unit::Module : Unit::Home, "", GPU});
}

size_t WarmPlan::missing() const {
  return count_if(Compiles, [](const PlannedCompile &C) { return !C.Cached; });
}

Expected<WarmPlan> planWarming(const Cache &Store,
                               ArrayRef<std::vector<Image>> Modules,
                               const WarmOptions &Options) {
  Planner Builder(Store, Options);
  for (const std::vector<Image> &Images : Modules)
    if (Error E = Builder.addModule(Images))
      return E;
  if (Builder.Plan.WithNothing == Modules.size())
    return makeError("none of its images can run on " + Options.GPU.str());
  return std::move(Builder.Plan);
}

json::Value describeAsJson(const WarmPlan &Plan) {
  json::Array Compiles;
  for (const PlannedCompile &Compile : Plan.Compiles) {
    const EntrySummary &E = Compile.Summary;
    Compiles.push_back(json::Object{{"key", E.Key},
                                    {"name", encode(E.Name)},
                                    {"facts", encode(E.FactsText)},
                                    {"recipe", encode(E.Recipe)},
                                    {"instructions", Compile.Instructions},
                                    {"cached", Compile.Cached}});
  }
  return json::Object{{"cached", Plan.Compiles.size() - Plan.missing()},
                      {"missing", Plan.missing()},
                      {"modules_with_sass", Plan.WithSass},
                      {"compiles", std::move(Compiles)}};
}

} // namespace jitspec
