#include "Home.h"
#include "AddressTable.h"
#include "Errors.h"
#include "Module.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

Home::Home(Module &Owner, Arch GPU, Services &Support)
    : Owner(Owner), GPU(GPU), Support(Support), Bitcode(openImages()),
      Records(Owner, Support.Chores) {
  if (SassFits || !Bitcode)
    Where = Place::Embedded;
}

std::optional<BitcodeImage> Home::openImages() {
  std::optional<Fatbinary> File =
      expectedToOptional(readLoadedFatbinary(Owner.Fatbinary));
  if (!File || none_of(File->Images, [](const Image &I) {
        return I.Kind == ImageKind::Bitcode;
      }))
    return std::nullopt; // Built without the flag: it runs as it is.

  auto [Sass, Ptx, Chosen] = chooseImages(File->Images, GPU);
  SassFits = Sass != nullptr;
  PtxFits = Ptx != nullptr;
  if (!Chosen) {
    if (!SassFits)
      warn("none of the program's images is for this GPU or an older one",
           PtxFits);
    return std::nullopt;
  }
  if (Error E =
          SassFits ? Error::success() : StandIn::checkPossible(Owner.Runtime)) {
    warn(toString(std::move(E)), PtxFits);
    return std::nullopt;
  }
  // Unseen calls would reach the PTX's own kernels and variables, and not their
  // stand-ins.
  if (!SassFits && PtxFits && Owner.Runtime.hasUnseenCallers()) {
    Support.Messages.info("running the embedded PTX, as the link has a static "
                          "cudart whose other callers cannot be seen");
    return std::nullopt;
  }
  Expected<BitcodeImage> Opened = BitcodeImage::open(Chosen->Payload);
  Error Unusable = Opened ? Opened->checkLlvmVersion() : Opened.takeError();
  if (!Unusable)
    return std::move(*Opened);
  warn(toString(std::move(Unusable)), PtxFits);
  return std::nullopt;
}

void Home::warn(const std::string &Why, bool PtxRuns) const {
  StringRef Result = SassFits  ? "running the embedded SASS"
                     : PtxRuns ? "running the embedded PTX"
                               : "there is no code to run";
  Support.Messages.warn(Why, Why + "; " + Result + " on " + GPU.str());
}

Image Home::asImage(const CompiledCode &Code) const {
  Arch Source = Bitcode->module().Target;
  if (Code.Kind == CodeKind::PTX)
    return {ImageKind::PTX, Source, Code.Bytes};
  return {ImageKind::SASS, assemblyArch(Source, GPU), Code.Bytes};
}

std::shared_ptr<Order> Home::order(Unit What, const std::string &Kernel) {
  return Order::place(Support, *Bitcode, {{What, Kernel, GPU}},
                      Order::Hurry::Awaited);
}

/// Returns the compiled home, or null if the home is embedded.
const StandIn *Home::settle(Unit What, std::shared_ptr<Order> Placed) {
  if (Where != Place::Undecided)
    return Compiled.get();
  // Only threads that need this very home wait here, and they have no choice.
  std::lock_guard Lock(SettleMutex);
  if (Where != Place::Undecided)
    return Compiled.get();
  if (!Placed)
    Placed = order(What);
  Order::Outcome &Result = Placed->wait().front();
  // A managed variable is one for all GPUs, but each arch has a home of its
  // own.
  if (any_of(Bitcode->module().Variables,
             std::mem_fn(&VariableInfo::Managed)) &&
      !allDevicesAre(GPU))
    Result = {
        std::nullopt,
        "__managed__ variables need SASS or PTX when the GPUs differ in arch"};
  if (!Result.Code) {
    warn(Result.Failure, PtxFits);
    Where = Place::Embedded;
    return nullptr;
  }

  assert(What == Unit::Home || What == Unit::Module);
  HoldsAllKernels = What == Unit::Module;
  std::vector<std::string> Names;
  for (KernelInfo &K : Bitcode->kernelsOrNone())
    if (HoldsAllKernels || !K.Hazards.empty())
      Names.push_back(std::move(K.Name));
  StringMap<void **> Managed;
  for (const Module::Symbol &S : Owner.Symbols)
    if (S.Kind == Module::SymbolKind::ManagedVariable)
      Managed[S.Name] = static_cast<void **>(const_cast<void *>(S.Host));
  std::vector<StandIn::Variable> Variables;
  for (const VariableInfo &V : Bitcode->module().Variables)
    Variables.push_back({V, Managed.lookup(V.Name)});
  Compiled = std::make_unique<StandIn>(Owner.Runtime, asImage(*Result.Code),
                                       Names, Variables);
  Where = Place::Compiled;
  return Compiled.get();
}

const void *Home::variable(StringRef Name) {
  const StandIn *Code = settle(Unit::Home);
  return Code ? Code->find(Name) : nullptr;
}

void **Home::compiledHandle() {
  const StandIn *Code = settle(Unit::Home);
  return Code ? Code->handle() : nullptr;
}

void Home::loadEagerly() {
  if (const StandIn *Code = settle(Unit::Module))
    Owner.Runtime.InitModule(Code->handle());
}

Expected<std::vector<uint64_t>> Home::addresses(ArrayRef<std::string> Names,
                                                CUfunction Kernel) {
  std::vector<uint64_t> Result;
  CUmodule Embedded = nullptr;
  if (!Names.empty() && !settle(Unit::Home))
    if (Error E = checkDriver(driver().FuncGetModule(&Embedded, Kernel),
                              "finding a kernel's module"))
      return E;
  for (const std::string &Name : Names) {
    CUdeviceptr Address = 0;
    if (Embedded)
      driver().ModuleGetGlobal(&Address, nullptr, Embedded, Name.c_str());
    else
      Address = Compiled->address(Name);
    if (!Address)
      return makeError("the home module has no variable '" + Name + "'");
    Result.push_back(Address);
  }
  return Result;
}

Expected<std::unique_ptr<StandIn>>
Home::makeStandIn(CompiledCode Code, const std::string &Kernel,
                  ArrayRef<uint64_t> Addresses) {
  if (Error E = StandIn::checkPossible(Owner.Runtime))
    return E;
  if (Error E = bindAddresses(Code, Addresses))
    return E;
  return std::make_unique<StandIn>(Owner.Runtime, asImage(Code), Kernel);
}

const void *Home::separateKernel(const KernelInfo &Kernel, CompiledCode Code) {
  Expected<std::vector<uint64_t>> Addresses =
      addresses(Kernel.Variables, nullptr);
  if (!Addresses)
    return giveUp(Kernel, toString(Addresses.takeError()));
  std::unique_lock Lock(KernelsMutex);
  std::unique_ptr<StandIn> &Slot = Kernels[{Kernel.Name, *Addresses}];
  if (!Slot)
    if (Error E = makeStandIn(std::move(Code), Kernel.Name, *Addresses)
                      .moveInto(Slot)) {
      Lock.unlock();
      return giveUp(Kernel, toString(std::move(E)));
    }
  return Slot->find(Kernel.Name);
}

/// The embedded PTX has its own copy of every variable, so a kernel that uses
/// one may run from it only if the PTX can still become the home.
const void *Home::giveUp(const KernelInfo &Kernel, const std::string &Why) {
  bool PtxRuns = PtxFits;
  if (PtxFits && !Kernel.Variables.empty()) {
    std::lock_guard Lock(SettleMutex);
    PtxRuns = Where != Place::Compiled;
    if (PtxRuns)
      Where = Place::Embedded;
  }
  warn(Why, PtxRuns);
  return PtxFits && !PtxRuns ? deadEnd() : nullptr;
}

const void *Home::genericKernel(const KernelInfo &Kernel) {
  bool HasHazard = !Kernel.Hazards.empty();
  bool NeedsHome = HasHazard || !Kernel.Variables.empty();
  if (NeedsHome && Where == Place::Embedded)
    return nullptr;
  if (HasHazard || (Where == Place::Compiled && HoldsAllKernels)) {
    const StandIn *Code = settle(Unit::Home);
    return Code ? Code->find(Kernel.Name) : nullptr;
  }

  std::shared_ptr<Order> KernelOrder = order(Unit::Kernel, Kernel.Name),
                         HomeOrder;
  if (NeedsHome && Where == Place::Undecided)
    HomeOrder = order(Unit::Home);
  Order::Outcome &Result = KernelOrder->wait().front();
  if (!Result.Code)
    return giveUp(Kernel, Result.Failure);
  if (NeedsHome && !settle(Unit::Home, HomeOrder))
    return nullptr;
  return separateKernel(Kernel, std::move(*Result.Code));
}

const void *Home::deadEnd() {
  static const std::string Name = "jitspec_dead_end";
  std::lock_guard Lock(KernelsMutex);
  if (!DeadEnd)
    DeadEnd = std::make_unique<StandIn>(
        Owner.Runtime, Image{ImageKind::Bitcode, GPU, Name}, Name);
  return DeadEnd->find(Name);
}

void Home::release() {
  std::scoped_lock Lock(SettleMutex, KernelsMutex);
  Kernels.clear();
  DeadEnd.reset();
  Where = Place::Embedded;
  Compiled.reset();
}

} // namespace jitspec
