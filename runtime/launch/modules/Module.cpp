#include "Module.h"
#include "Home.h"

using namespace llvm;

namespace jitspec {

static const void *unwrapFatbinary(const void *Pointer) {
  const auto *W = static_cast<const FatbinaryWrapper *>(Pointer);
  return W && W->Magic == FatbinaryWrapper::KnownMagic ? W->Fatbinary : nullptr;
}

Module::Module(const Cudart &Runtime, void **Handle, const void *Wrapper)
    : Runtime(Runtime), Handle(Handle), Fatbinary(unwrapFatbinary(Wrapper)) {}

Module::~Module() = default;

Home &Module::home(Arch GPU, Services &Support) {
  std::lock_guard Lock(Mutex);
  std::unique_ptr<Home> &Slot = Homes[GPU];
  if (!Slot)
    Slot = std::make_unique<Home>(*this, GPU, Support);
  return *Slot;
}

void Module::releaseHomes() {
  std::lock_guard Lock(Mutex);
  for (auto &[GPU, H] : Homes)
    H->release();
}

} // namespace jitspec
