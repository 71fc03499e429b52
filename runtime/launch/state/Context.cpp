#include "Context.h"

using namespace llvm;

namespace jitspec {

Context::Context(uint64_t ID, Services &Support, Registry &Modules,
                 const EditionSource::Factory &MakeEditions)
    : Support(Support), Modules(Modules), MakeEditions(MakeEditions), ID(ID) {
  const Driver &D = driver();
  D.CtxGetDevice(&Device);
  D.CtxGetCurrent(&Handle);
  GPU = deviceArch(Device);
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

void Context::finish() {
  RelaxedCapture Relaxed;
  bool InContext = isCurrent();
  for (const std::shared_ptr<KernelInstance> &K : instances())
    K->finish(InContext);
}

void Context::forget(const Module &M) {
  RelaxedCapture Relaxed;
  bool InContext = isCurrent();
  for (const std::shared_ptr<KernelInstance> &K : instances()) {
    if (!K->isDefinedIn(M))
      continue;
    K->finish(InContext);
    K->unload(InContext && !K->hasOtherDefinitions());
  }
  std::lock_guard Lock(Mutex);
  std::erase_if(Kernels, [&](const auto &Entry) {
    bool Dropped = Entry.second->isDefinedIn(M);
    if (Dropped && Entry.second->hasOtherDefinitions())
      Orphans.push_back(Entry.second);
    return Dropped;
  });
}

} // namespace jitspec
