#include "Translate.h"
#include "Home.h"
#include "Roots.h"

namespace jitspec {

KernelInstance *findKernel(const Cudart &Runtime, const void *Handle) {
  ThreadState::View *V = enterContext(Runtime);
  return V ? V->kernel(Runtime, Handle) : nullptr;
}

TranslatedKernel translateKernel(const Cudart &Runtime, const void *Handle) {
  KernelInstance *Kernel = findKernel(Runtime, Handle);
  if (!Kernel)
    return {Handle};
  EditionSource *All = Kernel->editions();
  std::shared_ptr<EditionSource::Choice> Other =
      All ? expectedToOptional(All->select(nullptr, nullptr)).value_or(nullptr)
          : nullptr;
  return {Other ? Other->dispatch().Handle : Kernel->original().Handle, Other};
}

const void *pinKernel(KernelInstance &Kernel, const Launch *L) {
  std::shared_ptr<EditionSource::Choice> Other;
  if (EditionSource *All = Kernel.editions())
    if (llvm::Error E = All->select(L, nullptr).moveInto(Other))
      return Kernel.refuse(std::move(E));
  if (!Other)
    return Kernel.original().Handle;
  Other->pin();
  return Other->dispatch().Handle;
}

std::optional<std::string> currentVariantKey(const void *Stub) {
  if (std::shared_ptr<Context> Where = roots().State.knownContext())
    for (const std::shared_ptr<Module> &M : roots().State.Modules.modules())
      if (std::shared_ptr<KernelInstance> Kernel =
              Where->kernel(M->Runtime, Stub)) {
        Kernel->prepare(nullptr);
        Specializer *Tuning = Kernel->original().specializer();
        return Tuning ? Tuning->chosenKey() : std::nullopt;
      }
  return std::nullopt;
}

const void *translateSymbol(const Cudart &Runtime, const void *Symbol) {
  ThreadState::View *V = enterContext(Runtime);
  if (!V)
    return Symbol;
  auto Definitions = roots().State.Modules.find(Runtime, Symbol);
  if (Definitions.empty() ||
      Definitions[0].Symbol.Kind == Module::SymbolKind::Kernel)
    return Symbol;
  const void *StandIn = V->context()
                            .home(*Definitions[0].Owner)
                            .variable(Definitions[0].Symbol.Name);
  return StandIn ? StandIn : Symbol;
}

} // namespace jitspec
