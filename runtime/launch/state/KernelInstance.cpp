#include "KernelInstance.h"
#include "Context.h"
#include "CudaVersion.h"
#include "Home.h"
#include "Occupancy.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

KernelInstance::KernelInstance(Context &Where,
                               SmallVector<Registry::Definition, 1> Definitions)
    : Where(Where), Definitions(std::move(Definitions)),
      Stub(this->Definitions.front().Symbol.Host),
      Original(Where, this->Definitions.front().Owner->Runtime, Stub) {}

bool KernelInstance::isDefinedIn(const Module &M) const {
  return any_of(Definitions, [&](auto &D) { return D.Owner.get() == &M; });
}

void KernelInstance::prepare(const Launch *First) {
  std::call_once(Once, [&] {
    Where.Support.Books.addKernel();
    Ledger::Meter Preparing(Where.Support.Books, Cost::StartUp);
    RelaxedCapture Relaxed;
    load(First);
    Prepared = true;
  });
  takeDeviceAttributes();
}

void KernelInstance::takeDeviceAttributes() {
  Registry::DeviceAttributes Set =
      Where.Modules.deviceAttributes(Stub, Where.Device);
  if (AttributesTaken.exchange(Set.Changes) == Set.Changes)
    return;
  if (Original.Loaded.Function && (hasStandIn() || !Info->Replaceables.empty()))
    for (auto [Name, Value] : Set.Values)
      if (!(SetOnFunction >> Name & 1))
        Original.setAttribute(
            CUfunction_attribute(SharedMemoryMode::toDriver(Name)), Value);
  ++Original.Loaded.Epoch;
}

void KernelInstance::supersedeDeviceAttribute(cudaFuncAttribute Name,
                                              int Value) {
  if (functionAttributeWins(Definitions.front().Owner->Runtime.version())) {
    SetOnFunction |= uint64_t(1) << Name;
    return;
  }
  // Else the earlier value would come back with the next that is taken.
  Registry &Modules = Where.Modules;
  if (!Modules.deviceAttributes(Stub, Where.Device).Values.count(Name))
    return;
  Modules.setDeviceAttribute(Stub, Where.Device, Name, Value);
  takeDeviceAttributes();
  Modules.invalidate();
}

static std::optional<KernelInfo> findKernel(const Registry::Definition &D,
                                            const Context &Where) {
  return Where.home(*D.Owner).kernel(D.Symbol.Name);
}

/// Takes the first definition that has bitcode for this GPU.
bool KernelInstance::chooseDefinition() {
  for (const Registry::Definition &D : Definitions)
    if ((Info = findKernel(D, Where))) {
      Origin = &Where.home(*D.Owner);
      return true;
    }
  return false;
}

std::optional<Decline> KernelInstance::obstacle() const {
  if (!Info->Hazards.empty())
    return Decline{DeclineReason::TiedToModule,
                   nameOf(Info->Hazards.front()).str()};
  // Which of several definitions cudart runs is its own affair.
  auto Differs = [&](const Registry::Definition &D) {
    Home &Other = Where.home(*D.Owner);
    if (&Other == Origin)
      return false;
    std::optional<KernelInfo> Twin = findKernel(D, Where);
    return !Twin || Twin->Hash != Info->Hash ||
           encode(Other.bitcode()->module().Flags) !=
               encode(Origin->bitcode()->module().Flags);
  };
  if (!hasStandIn() && any_of(Definitions, Differs))
    return Decline{DeclineReason::SeveralDefinitions};
  return std::nullopt;
}

const void *KernelInstance::refuse(Error Why) {
  Where.Support.Messages.warn("cannot launch " + demangle(Info->Name) + ": " +
                              toString(std::move(Why)));
  return Origin->deadEnd();
}

void KernelInstance::explainShortage(const Launch &L) const {
  int Registers = Original.Loaded.Registers;
  if (Info && Registers && L.threads() &&
      !residentBlocks(Registers, L.threads()))
    Where.Support.Messages.warn(
        formatv("cannot launch {0} with {1} threads a block, as each takes {2} "
                "registers; give it __launch_bounds__({1})",
                demangle(Info->Name), L.threads(), Registers)
            .str());
}

void KernelInstance::decline(Decline Why) {
  Where.Support.Messages.info("declined " + demangle(Info->Name) + ": " +
                              Why.text());
  Declined = std::move(Why);
}

void KernelInstance::load(const Launch *First) {
  bool Known = chooseDefinition();
  if (!Known || (Info->MayWait && !Info->NeverSpins))
    Where.Beside.noteSpinner();
  if (!Known)
    return;
  Others = Where.MakeEditions({*Origin, Stub, *Info, Original});

  if (!Origin->sassFits()) {
    // Without this the program could not run at all.
    Ledger::Meter Compiling(Where.Support.Books, std::nullopt);
    if (Where.LoadsEagerly)
      Origin->loadEagerly();
    if (const void *StandIn = Origin->genericKernel(*Info)) {
      Original.Handle = StandIn;
      Where.Modules.addAlias(StandIn, Stub, /*IsStandIn=*/true);
    } else if (!Origin->ptxFits()) {
      return;
    }
  }
  // Loaded now, so that falling back to it later never has to load. If this
  // fails, so does the program's own call, and in the same way.
  if (!Original.load())
    return;
  if (Origin->sassFits() ? Where.Support.Config.Mode == Policy::Mismatch
                         : !hasStandIn())
    return;

  Original.Loaded.MayWait = Info->MayWait;
  if (std::optional<Decline> Why = obstacle())
    return decline(std::move(*Why));
  Expected<std::vector<uint64_t>> Addresses =
      Origin->addresses(Info->Variables, Original.Loaded.Function);
  if (!Addresses)
    return decline({DeclineReason::Failure, toString(Addresses.takeError())});
  Original.specialize(*Origin, *Info, {Unit::Kernel, Info->Name, Where.GPU},
                      std::move(*Addresses));
  if (!Where.LoadsEagerly)
    Original.specializer()->preload(
        First && (First->Args || !takesArguments()) ? First : nullptr);
}

void KernelInstance::unload(bool FreeCode) {
  Original.unload(FreeCode);
  if (Others)
    Others->unload(FreeCode);
  if (hasStandIn() && !hasOtherDefinitions())
    Where.Modules.removeAlias(Original.Handle);
}

double KernelInstance::tally(bool InContext) {
  Specializer *Tuning = Prepared ? Original.specializer() : nullptr;
  return Tuning ? Tuning->tally(InContext) : 0;
}

void KernelInstance::finish(bool InContext, bool Must) {
  if (!Prepared)
    return;
  if (Others)
    Others->finish(InContext);
  uint64_t Count = Launches.exchange(0);
  Original.finish(Count, InContext, Must);
  Ledger &Books = Where.Support.Books;
  if (!Declined || !Count || !learns(Where.Support.Config.Mode) ||
      (!Must && !Books.affordsRecord()))
    return;
  Ledger::Meter Saving(Books, Cost::Profiles);
  ProfileStore Store(Where.Support,
                     KeyInputs::of(Origin->bitcode()->module(),
                                   {Unit::Kernel, Info->Name, Where.GPU},
                                   Info->Hash),
                     Where.DeviceName);
  Profile Now = Store.saved();
  ++Now.Runs;
  Now.Launches += Count;
  Now.Declined = Declined;
  Now.Lambda = Info->Lambda;
  Now.LastRun = Books.account();
  Store.save(Now);
}

} // namespace jitspec
