// The calls by which a program tells cudart of its modules. They run before
// main, so they touch neither CUDA nor the settings.

#include "Home.h"
#include "PyTorch.h"
#include "Roots.h"

using namespace jitspec;

JITSPEC_HOOK(__cudaRegisterFatBinary, void *Wrapper) {
  void **Handle = C.Real(Wrapper);
  roots().State.Modules.add(C.Runtime, Handle, Wrapper);
  roots().State.Modules.invalidate();
  followPyTorch();
  return Handle;
}

JITSPEC_HOOK(__cudaUnregisterFatBinary, void **Handle) {
  roots().State.unregister(Handle);
  C.Real(Handle);
}

JITSPEC_HOOK(__cudaRegisterFunction,
             JITSPEC_PARAMS(__cudaRegisterFunction, 10)) {
  C.Real(JITSPEC_ARGS(10));
  roots().State.Modules.addSymbol(A0, {A1, A3, Module::SymbolKind::Kernel});
}

JITSPEC_HOOK(__cudaRegisterVar, JITSPEC_PARAMS(__cudaRegisterVar, 8)) {
  C.Real(JITSPEC_ARGS(8));
  roots().State.Modules.addSymbol(A0, {A1, A3, Module::SymbolKind::Variable});
}

JITSPEC_HOOK(__cudaRegisterManagedVar,
             JITSPEC_PARAMS(__cudaRegisterManagedVar, 8)) {
  C.Real(JITSPEC_ARGS(8));
  roots().State.Modules.addSymbol(
      A0, {A1, A3, Module::SymbolKind::ManagedVariable});
}

/// The host is about to use a managed variable, which must be the home's.
JITSPEC_HOOK(__cudaInitModule, void **Handle) {
  std::shared_ptr<Module> M = roots().State.Modules.module(Handle);
  if (ThreadState::View *V = M ? enterContext(C.Runtime) : nullptr)
    if (void **Compiled = V->context().home(*M).compiledHandle())
      Handle = Compiled;
  return C.Real(Handle);
}
