#include "KernelChoice.h"
#include "Errors.h"
#include "KernelNames.h"
#include "Text.h"

using namespace llvm;

namespace jitspec {

/// Every kernel that could be compiled for the GPU, or for a whole unit every
/// such image.
static Expected<std::vector<KernelChoice>>
candidates(const ProgramFile &Program, const CompileRequest &Request,
           std::optional<size_t> ModuleIndex) {
  if (ModuleIndex && *ModuleIndex >= Program.modules().size())
    return makeError("there is no module " + Twine(*ModuleIndex));
  std::vector<KernelChoice> All;
  std::vector<std::string> Unfit;
  bool Fits = false;
  for (auto [Index, Module] : enumerate(Program.modules())) {
    if (ModuleIndex && Index != ModuleIndex)
      continue;
    const Image *Bitcode = chooseImages(Module.Images, Request.GPU).Bitcode;
    for (const Image &I : Module.Images)
      if (I.Kind == ImageKind::Bitcode && !is_contained(Unfit, I.Target.str()))
        Unfit.push_back(I.Target.str());
    if (!Bitcode)
      continue;
    Fits = true;
    Expected<BitcodeImage> Opened = BitcodeImage::open(Bitcode->Payload);
    if (!Opened)
      return Opened.takeError();
    Expected<std::vector<KernelInfo>> Kernels =
        Request.What == Unit::Kernel ? Opened->kernels()
                                     : std::vector<KernelInfo>(1);
    if (!Kernels)
      return Kernels.takeError();
    auto Shared = std::make_shared<BitcodeImage>(std::move(*Opened));
    for (KernelInfo &Kernel : *Kernels)
      All.push_back({Index, Shared, std::move(Kernel)});
  }
  if (Unfit.empty())
    return makeError("it has no bitcode; build it with -fjit-specialize");
  if (!Fits)
    return makeError("its bitcode, for " + listSome(Unfit) +
                     ", cannot run on " + Request.GPU.str());
  return All;
}

Expected<KernelChoice> chooseKernel(const ProgramFile &Program,
                                    const CompileRequest &Request,
                                    std::optional<size_t> ModuleIndex) {
  Expected<std::vector<KernelChoice>> All =
      candidates(Program, Request, ModuleIndex);
  if (!All)
    return All.takeError();
  bool Exact = any_of(*All, [&](const KernelChoice &C) {
    return C.Kernel.Name == Request.Kernel;
  });
  std::vector<KernelChoice> Matches;
  for (const KernelChoice &C : *All) {
    // An inline kernel may be in many modules.
    auto IsSame = [&](const KernelChoice &Other) {
      return !C.Kernel.Name.empty() && Other.Kernel.Name == C.Kernel.Name &&
             Other.Kernel.Hash == C.Kernel.Hash;
    };
    if ((Exact ? C.Kernel.Name == Request.Kernel
               : namesKernel(Request.Kernel, C.Kernel.Name)) &&
        none_of(Matches, IsSame))
      Matches.push_back(C);
  }
  if (Matches.size() == 1)
    return std::move(Matches.front());
  if (Request.What != Unit::Kernel)
    return makeError("it has several modules; choose one with --module");

  std::vector<std::string> Names;
  for (const KernelChoice &C : Matches.empty() ? *All : Matches)
    Names.push_back(plainName(C.Kernel.Name) +
                    (Program.modules().size() > 1
                         ? " in module " + std::to_string(C.Module)
                         : ""));
  if (Matches.empty())
    return makeError("no kernel is named '" + Request.Kernel + "'; it has " +
                     (Names.empty() ? "none" : listSome(Names)));
  return makeError("the name '" + Request.Kernel +
                   "' is ambiguous: " + listSome(Names));
}

} // namespace jitspec
