#include "LoadedKernel.h"
#include "AddressTable.h"
#include "ApiSupport.h"
#include "Driver.h"
#include "Errors.h"
#include "Ranges.h"

using namespace llvm;

namespace jitspec {

LoadedKernel::LoadedKernel(SavedKernel Kernel)
    : Saved(std::move(Kernel)),
      Interface(Saved.Interface.value_or(KernelInterface())),
      ArchText(Saved.Target.str()),
      FactsText(Saved.Assumed.empty()
                    ? ""
                    : describe(Saved.Assumed, &Interface.Kernel)),
      Addresses(Interface.Variables.size()) {
  for (const VariableInfo &Variable : Interface.Variables) {
    Names.push_back(Variable.Name.c_str());
    Sizes.push_back(Variable.Size);
  }
  Info = {Saved.Name.c_str(), ArchText.c_str(), FactsText.c_str(),
          Names.size(),       Names.data(),     Sizes.data()};
}

LoadedKernel::~LoadedKernel() {
  // The module of a context that is gone went with it.
  if (Module && currentContextID() == ContextID)
    driver().ModuleUnload(Module);
}

Error LoadedKernel::bind(StringRef Variable, CUdeviceptr Address, size_t Size) {
  std::lock_guard Lock(Mutex);
  if (Module)
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    "variables are bound before the kernel is loaded");
  size_t Index = find(Names, Variable) - Names.begin();
  if (Index == Names.size())
    return apiError(JITSPEC_ERROR_NOT_FOUND,
                    Saved.Name + " uses no variable '" + Variable + "'");
  if (Size < Sizes[Index])
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    "the variable '" + Variable + "' needs " +
                        Twine(Sizes[Index]) + " bytes, not " + Twine(Size));
  Addresses[Index] = Address;
  return Error::success();
}

Error LoadedKernel::checkBindings() const {
  for (auto [Name, Address] : zip(Names, Addresses))
    if (!Address)
      return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                      Saved.Name + " uses the variable '" + Name +
                          "'; give its address with jitspec_kernel_bind");
  return Error::success();
}

Error LoadedKernel::checkDevice() const {
  CUdevice Device;
  if (Error E = checkDriver(driver().CtxGetDevice(&Device), "cuCtxGetDevice"))
    return E;
  Arch GPU = deviceArch(Device);
  if (sassRunsOn(Saved.Target, GPU))
    return Error::success();
  return apiError(JITSPEC_ERROR_WRONG_ARCH,
                  Saved.Name + " was saved for " + ArchText +
                      ", and cannot run on this " + GPU.str() + " GPU");
}

Expected<CUfunction> LoadedKernel::load() {
  std::lock_guard Lock(Mutex);
  std::optional<uint64_t> Current = currentContextID();
  if (!Current)
    return makeError(
        driver().Present
            ? "there is no current CUDA context; call cudaSetDevice first"
            : "there is no CUDA driver");
  if (Module && Current != ContextID)
    return makeError(
        Saved.Name +
        " is loaded in another context; open it again for this one");
  if (Module)
    return Function;

  if (Error E = checkDevice())
    return E;
  if (Error E = checkBindings())
    return E;
  CompiledCode Code{CodeKind::Cubin, Saved.Cubin};
  if (Error E = bindAddresses(Code, Addresses))
    return E;
  CUmodule Loaded = nullptr;
  if (Error E = checkDriver(driver().ModuleLoadData(&Loaded, Code.Bytes.data()),
                            "loading " + Saved.Name))
    return E;
  if (Error E = checkDriver(
          driver().ModuleGetFunction(&Function, Loaded, Saved.Name.c_str()),
          "finding " + Saved.Name)) {
    driver().ModuleUnload(Loaded);
    return E;
  }
  Module = Loaded;
  ContextID = *Current;
  return Function;
}

Error LoadedKernel::wrongFacts(const Twine &Instead) const {
  return apiError(JITSPEC_ERROR_WRONG_FACTS,
                  Saved.Name + " assumes " + FactsText + ", but " + Instead);
}

static Extent toExtent(const unsigned (&Size)[3]) {
  return {Size[0], Size[1], Size[2]};
}

Error LoadedKernel::checkArguments(const jitspec_launch &Launch) const {
  size_t Count = Interface.Kernel.ParamSizes.size();
  if (Count && (!Launch.arguments ||
                is_contained(ArrayRef(Launch.arguments, Count), nullptr)))
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    Saved.Name + " takes " + Twine(Count) + " arguments");
  Facts Broken;
  for (const FieldFact &Fact : Saved.Assumed.Fields)
    if (!Fact.holds(Launch.arguments))
      Broken.Fields.push_back(
          {Fact.Param, Fact.Offset, Fact.Size, FieldFact::fullMask(Fact.Size),
           readField(Launch.arguments, Fact.Param, Fact.Offset, Fact.Size)});
  if (!Saved.Assumed.Block.admits(toExtent(Launch.block)))
    Broken.Block = toExtent(Launch.block);
  if (!Saved.Assumed.Grid.admits(toExtent(Launch.grid)))
    Broken.Grid = toExtent(Launch.grid);
  if (Broken.empty())
    return Error::success();
  return wrongFacts("the launch has " + describe(Broken, &Interface.Kernel));
}

/// There is no generic kernel to fall back on, so the proof rests on what the
/// caller promises: see jitspec_kernel_check.
Error LoadedKernel::checkAllocations(void **Arguments) const {
  const Footprint &Touched = Interface.Kernel.Touched;
  // Written pointers come first, so each later one is compared with all those.
  SmallVector<CUdeviceptr> Written;
  for (uint32_t Index : concat<const uint32_t>(Touched.Written, Touched.Read)) {
    const Field &F = Interface.Kernel.Fields[Index];
    std::string Name = "arg" + std::to_string(F.Param);
    CUdeviceptr Pointer = readField(Arguments, F.Param, F.Offset, F.Size),
                Start = 0;
    if (Pointer && driver().MemGetAddressRange(&Start, nullptr, Pointer))
      return wrongFacts("the allocation of " + Name + " is unknown");
    if (Start && is_contained(Written, Start))
      return wrongFacts(Name + " shares its allocation");
    if (Written.size() < Touched.Written.size())
      Written.push_back(Start);
  }
  return Error::success();
}

Error LoadedKernel::checkDistinct(const jitspec_launch &Launch) const {
  if (!Saved.Assumed.ByBounds)
    return checkAllocations(Launch.arguments);
  const KernelInfo &Kernel = Interface.Kernel;
  auto Read = [&](const Field &F) {
    return readField(Launch.arguments, F.Param, F.Offset, F.Size);
  };
  Ranges Touched(Kernel, Saved.Assumed, Read, toExtent(Launch.block),
                 toExtent(Launch.grid));
  if (std::optional<uint32_t> Pointer = Touched.findOverlap(Read))
    return wrongFacts("arg" + Twine(Kernel.Fields[*Pointer].Param) +
                      " may overlap an array that is written");
  return Error::success();
}

Error LoadedKernel::checkConstants(CUstream Stream) {
  std::unique_lock Lock(Mutex);
  if (Error E = checkBindings())
    return E;
  std::vector<uint64_t> Bound = Addresses;
  Lock.unlock();

  CUstreamCaptureStatus Capture;
  if (driver().StreamIsCapturing(Stream, &Capture) != CUDA_SUCCESS ||
      Capture != CU_STREAM_CAPTURE_STATUS_NONE)
    return wrongFacts(
        "a constant cannot be checked on a stream that is being captured");
  RelaxedCapture Relaxed;
  for (const ConstantFact &Fact : Saved.Assumed.Constants) {
    std::string Actual(Fact.Contents.Bytes.size(), '\0');
    uint64_t Address = Bound[find(Names, Fact.Variable) - Names.begin()];
    // On the launch's stream, so as to wait for what it would and nothing else.
    CUresult Result =
        driver().MemcpyDtoHAsync(Actual.data(), Address, Actual.size(), Stream);
    if (Result == CUDA_SUCCESS)
      Result = driver().StreamSynchronize(Stream);
    if (Error E = checkDriver(Result, "reading " + Fact.Variable))
      return E;
    if (Actual != Fact.Contents.Bytes)
      return wrongFacts(Fact.Variable + " has other contents");
  }
  return Error::success();
}

Expected<Extent> LoadedKernel::check(const jitspec_launch &Launch) {
  if (is_contained(Launch.grid, 0) || is_contained(Launch.block, 0))
    return apiError(
        JITSPEC_ERROR_INVALID_ARGUMENT,
        "every extent of the grid and the block must be at least 1");
  if (Error E = checkArguments(Launch))
    return E;
  if (Saved.Assumed.Distinct)
    if (Error E = checkDistinct(Launch))
      return E;
  if (!Saved.Assumed.Constants.empty())
    if (Error E = checkConstants(Launch.stream))
      return E;
  return Saved.Rule.grid(toExtent(Launch.grid));
}

} // namespace jitspec
