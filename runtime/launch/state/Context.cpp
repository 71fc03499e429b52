#include "Context.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

Context::Context(uint64_t ID, Services &Support, Registry &Modules,
                 const EditionSource::Factory &MakeEditions)
    : Support(Support), Modules(Modules), MakeEditions(MakeEditions), ID(ID) {
  const Driver &D = driver();
  D.CtxGetDevice(&Device);
  D.CtxGetCurrent(&Handle);
  GPU = deviceArch(Device);
  AllGPUsAlike = allDevicesAre(GPU);
  Multiprocessors =
      deviceAttribute(Device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  char Name[256] = {};
  D.DeviceGetName(Name, sizeof Name - 1, Device);
  DeviceName = Name;
  CUmoduleLoadingMode Mode = CU_MODULE_LAZY_LOADING;
  D.ModuleGetLoadingMode(&Mode);
  LoadsEagerly = Mode == CU_MODULE_EAGER_LOADING;
}

std::shared_ptr<KernelInstance> Context::kernel(const Cudart &Runtime,
                                                const void *Handle) {
  auto Definitions = Modules.find(Runtime, Handle);
  if (Definitions.empty() ||
      Definitions[0].Symbol.Kind != Module::SymbolKind::Kernel)
    return nullptr;
  std::lock_guard Lock(Mutex);
  auto &Slot = Kernels[{Runtime.identity(), Definitions[0].Symbol.Host}];
  if (!Slot)
    Slot = std::make_shared<KernelInstance>(*this, std::move(Definitions));
  return Slot;
}

std::shared_ptr<KernelInstance> Context::kernel(CUfunction Function) {
  std::lock_guard Lock(Mutex);
  for (auto &[Key, Kernel] : Kernels)
    if (Function && Kernel->runs(Function))
      return Kernel;
  return nullptr;
}

std::vector<std::shared_ptr<KernelInstance>> Context::instances() {
  std::lock_guard Lock(Mutex);
  auto Values = make_second_range(Kernels);
  return {Values.begin(), Values.end()};
}

void Context::hold(StreamRecord &Record, CurrentStream &Stream) {
  if (!learns(Support.Config.Mode) || Beside.mayWaitForHost() ||
      !Support.Books.mayHold() || findUnseenStreamCalls().Waits ||
      Stream.isCapturing())
    return Brake::skip(Record);
  RelaxedCapture Relaxed;
  Holder.hold(Record, Stream.Handle,
              [&] { return Polled.pollAll(/*Drained=*/false); });
}

void Context::beforeWaiting() {
  if (double Delay = Holder.beforeWaiting(); Delay > 0) {
    Support.Books.spend(Cost::Waiting, Delay);
    Support.Books.forbidHolding();
  }
}

bool Context::wantsPoll() const {
  return Polled.need() != Need::Nothing &&
         (!Support.Books.isLimited() || Polled.isDue());
}

void Context::afterWaiting(bool Drained) {
  if (!wantsPoll())
    return;
  Ledger::Meter Polling(Support.Books, Cost::Watching);
  Polled.pollAll(Drained);
}

void Context::finish(ArrayRef<std::shared_ptr<KernelInstance>> Some) {
  // Even a short run must get somewhere, and have a report.
  constexpr size_t AlwaysSaved = 4;
  RelaxedCapture Relaxed;
  bool InContext = isCurrent();
  std::vector<std::pair<double, KernelInstance *>> ByTime;
  for (const std::shared_ptr<KernelInstance> &K : Some)
    ByTime.emplace_back(K->tally(InContext), K.get());
  sort(ByTime, std::greater());
  for (auto [Rank, K] : enumerate(make_second_range(ByTime)))
    K->finish(InContext, Rank < AlwaysSaved);
  // Chores read the modules, and a worker must have started before the exit.
  Support.Chores.drain();
}

void Context::finish() {
  Support.Books.close();
  finish(instances());
}

void Context::forget(const Module &M) {
  std::vector<std::shared_ptr<KernelInstance>> Leaving = instances();
  erase_if(Leaving, [&](const auto &K) { return !K->isDefinedIn(M); });
  finish(Leaving);
  RelaxedCapture Relaxed;
  for (const std::shared_ptr<KernelInstance> &K : Leaving)
    K->unload(isCurrent() && !K->hasOtherDefinitions());
  Support.Chores.drain();
  std::lock_guard Lock(Mutex);
  std::erase_if(Kernels, [&](const auto &Entry) {
    bool Dropped = Entry.second->isDefinedIn(M);
    if (Dropped && Entry.second->hasOtherDefinitions())
      Orphans.push_back(Entry.second);
    return Dropped;
  });
}

} // namespace jitspec
