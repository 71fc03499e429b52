#include "KernelInstance.h"
#include "Context.h"
#include "Home.h"
#include "Process.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

KernelInstance::KernelInstance(Context &Where,
                               SmallVector<Registry::Definition, 1> Definitions)
    : Where(Where), Definitions(std::move(Definitions)),
      Stub(this->Definitions.front().Symbol.Host) {}

bool KernelInstance::isDefinedIn(const Module &M) const {
  return any_of(Definitions, [&](auto &D) { return D.Owner.get() == &M; });
}

void KernelInstance::prepare(const Launch *First) {
  std::call_once(Once, [&] {
    RelaxedCapture Relaxed;
    load(First);
    Prepared = true;
  });
  takeDeviceAttributes();
}

void KernelInstance::takeDeviceAttributes() {
  Registry::DeviceAttributes Set =
      process().Modules.deviceAttributes(Stub, Where.Device);
  if (AttributesTaken.exchange(Set.Changes) == Set.Changes)
    return;
  if (Original.Function && (StandIn || !Info->Replaceables.empty()))
    for (auto [Name, Value] : Set.Values)
      Original.set(static_cast<CUfunction_attribute>(Name), Value);
  ++Original.Epoch;
}

void KernelInstance::supersedeDeviceAttribute(cudaFuncAttribute Name,
                                              int Value) {
  // Else the earlier value would come back with the next that is taken.
  Registry &Modules = process().Modules;
  if (!Modules.deviceAttributes(Stub, Where.Device).Values.count(Name))
    return;
  Modules.setDeviceAttribute(Stub, Where.Device, Name, Value);
  takeDeviceAttributes();
  process().invalidate();
}

static std::optional<KernelInfo> findKernel(const Registry::Definition &D,
                                            Arch GPU) {
  const BitcodeImage *Image = D.Owner->home(GPU).bitcode();
  return Image ? expectedToOptional(Image->kernel(D.Symbol.Name))
               : std::nullopt;
}

/// Takes the first definition that has bitcode for this GPU.
bool KernelInstance::chooseDefinition() {
  for (const Registry::Definition &D : Definitions)
    if ((Info = findKernel(D, Where.GPU))) {
      Origin = &D.Owner->home(Where.GPU);
      return true;
    }
  return false;
}

std::string KernelInstance::obstacle() const {
  if (!Info->Hazards.empty())
    return "it is tied to its module: " + nameOf(Info->Hazards.front()).str();
  // Which of several definitions cudart runs is its own affair.
  auto Differs = [&](const Registry::Definition &D) {
    Home &Other = D.Owner->home(Where.GPU);
    if (&Other == Origin)
      return false;
    std::optional<KernelInfo> Twin = findKernel(D, Where.GPU);
    return !Twin || Twin->Hash != Info->Hash ||
           encode(Other.bitcode()->module().Flags) !=
               encode(Origin->bitcode()->module().Flags);
  };
  if (!StandIn && any_of(Definitions, Differs))
    return "the program has several definitions of it that differ";
  return "";
}

const void *KernelInstance::refuse(Error Why) {
  services().Messages.warn("cannot launch " + demangle(Info->Name) + ": " +
                           toString(std::move(Why)));
  return Origin->deadEnd();
}

void KernelInstance::decline(const std::string &Why) {
  Declined = Why;
  services().Messages.info("declined " + demangle(Info->Name) + ": " + Why);
}

void KernelInstance::load(const Launch *First) {
  if (!chooseDefinition())
    return;
  Origin->constants().useIn(Where.Serial);
  if (Definitions.size() > 1 && !Info->Variables.empty())
    loseConstants();
  const Cudart &Runtime = Definitions.front().Owner->Runtime;
  Others.emplace(Edition::Base{Where, *Origin, Runtime, Stub, *Info, Original});

  if (!Origin->sassFits()) {
    if (Where.LoadsEagerly)
      Origin->loadEagerly();
    StandIn = Origin->genericKernel(*Info);
    if (!StandIn && !Origin->ptxFits())
      return;
    if (StandIn)
      process().Modules.addAlias(StandIn, Stub, /*IsStandIn=*/true);
  }
  // Loaded now, so that falling back to it later never has to load. If this
  // fails, so does the program's own call, and in the same way.
  if (!Original.load(Runtime, generic(), Where.Multiprocessors))
    return;
  if (Origin->sassFits() ? services().Config.Mode == Policy::Mismatch
                         : !StandIn)
    return;

  Original.MayWait = Info->MayWait;
  if (std::string Why = obstacle(); !Why.empty())
    return decline(Why);
  Expected<std::vector<uint64_t>> Addresses =
      Origin->addresses(Info->Variables, Original.Function);
  if (!Addresses)
    return decline(toString(Addresses.takeError()));
  Tuning = std::make_shared<Specializer>(
      Specializer::Subject{Where,
                           *Origin,
                           *Info,
                           Original,
                           {Unit::Kernel, Info->Name, Where.GPU},
                           std::move(*Addresses)});
  if (!Where.LoadsEagerly)
    Tuning->preload(First && (First->Args || !takesArguments()) ? First
                                                                : nullptr);
}

void KernelInstance::loseConstants() {
  for (const Registry::Definition &D : Definitions)
    D.Owner->home(Where.GPU).constants().loseAll();
}

void KernelInstance::unload(bool FreeCode) {
  if (Tuning)
    Tuning->unload(FreeCode);
  if (Others)
    Others->unload(FreeCode);
  if (StandIn && !hasOtherDefinitions())
    process().Modules.removeAlias(StandIn);
}

void KernelInstance::finish(bool InContext) {
  if (!Prepared)
    return;
  if (Others)
    Others->finish(InContext);
  uint64_t Count = Launches.exchange(0);
  if (Tuning)
    return Tuning->finish(Count, InContext);
  if (Declined.empty() || !Count || services().Config.Mode == Policy::Always)
    return;
  ProfileStore Store(*Origin->bitcode(), {Unit::Kernel, Info->Name, Where.GPU},
                     Where.DeviceName);
  Profile Now = Store.saved();
  ++Now.Runs;
  Now.Launches += Count;
  Now.Declined = Declined;
  Store.save(Now);
}

} // namespace jitspec
