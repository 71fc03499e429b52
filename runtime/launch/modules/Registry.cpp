#include "Registry.h"

using namespace llvm;

namespace jitspec {

void Registry::add(const Cudart &Runtime, void **Handle, const void *Wrapper) {
  std::lock_guard Lock(Mutex);
  Modules.push_back(std::make_shared<Module>(Runtime, Handle, Wrapper));
}

/// From the back: symbols follow their module, and modules go in reverse order.
static auto findModule(std::vector<std::shared_ptr<Module>> &All,
                       void **Handle) {
  return find_if(reverse(All), [&](auto &M) { return M->Handle == Handle; });
}

bool Registry::isIndexed(ModuleList::const_reverse_iterator At) const {
  return At.base() <= Modules.begin() + Indexed;
}

void Registry::addSymbol(void **Handle, Module::Symbol Symbol) {
  std::lock_guard Lock(Mutex);
  auto Found = findModule(Modules, Handle);
  if (Found == Modules.rend())
    return;
  (*Found)->Symbols.push_back(Symbol);
  // Another thread's look-up has come between two of its symbols.
  if (isIndexed(Found)) {
    Index.clear();
    Indexed = 0;
  }
}

std::vector<std::string> Registry::kernelNames() {
  std::lock_guard Lock(Mutex);
  std::vector<std::string> Names;
  for (const std::shared_ptr<Module> &M : Modules)
    for (const Module::Symbol &Symbol : M->Symbols)
      if (Symbol.Kind == Module::SymbolKind::Kernel)
        Names.emplace_back(Symbol.Name);
  return Names;
}

void Registry::unindex(const Module &M) {
  for (const Module::Symbol &Symbol : M.Symbols)
    if (auto Found = Index.find(Symbol.Host); Found != Index.end()) {
      erase_if(Found->second, [&](Place P) { return P.Owner == &M; });
      if (Found->second.empty())
        Index.erase(Found);
    }
}

std::shared_ptr<Module> Registry::remove(void **Handle) {
  std::lock_guard Lock(Mutex);
  auto Found = findModule(Modules, Handle);
  if (Found == Modules.rend())
    return nullptr;
  std::shared_ptr<Module> Removed = std::move(*Found);
  if (isIndexed(Found)) {
    unindex(*Removed);
    --Indexed;
  }
  Modules.erase(std::next(Found).base());
  // Another library may come to lie at the same addresses.
  for (auto &[Key, Set] : Attributes)
    if (any_of(Removed->Symbols, [&](auto &S) { return S.Host == Key.first; }))
      Set.Values.clear();
  if (!Aliases.empty())
    updateIndex();
  for (const auto &[Name, Known] : make_early_inc_range(Aliases))
    if (!Index.contains(Known.Stub))
      Aliases.erase(Name);
  return Removed;
}

std::shared_ptr<Module> Registry::module(void **Handle) {
  std::lock_guard Lock(Mutex);
  auto Found = findModule(Modules, Handle);
  return Found == Modules.rend() ? nullptr : *Found;
}

std::vector<std::shared_ptr<Module>> Registry::modules() {
  std::lock_guard Lock(Mutex);
  return Modules;
}

void Registry::updateIndex() {
  auto New =
      ArrayRef(Modules).drop_front(std::exchange(Indexed, Modules.size()));
  size_t Count = Index.size();
  for (const std::shared_ptr<Module> &M : New)
    Count += M->Symbols.size();
  Index.reserve(Count);
  for (const std::shared_ptr<Module> &M : New)
    for (auto [Number, Symbol] : enumerate(M->Symbols)) {
      auto &Places = Index[Symbol.Host];
      if (Places.empty() || Places.back().Owner != M.get())
        Places.push_back({M.get(), Number});
    }
}

SmallVector<Registry::Definition, 1> Registry::find(const Cudart &Runtime,
                                                    const void *Host) {
  std::lock_guard Lock(Mutex);
  updateIndex();
  auto Found = Index.find(Host);
  if (auto Known = Aliases.find(Host);
      Found == Index.end() && Known != Aliases.end())
    Found = Index.find(Known->second.Stub);
  SmallVector<Definition, 1> Result;
  if (Found != Index.end())
    for (auto [Owner, Number] : Found->second)
      if (Owner->Runtime.identity() == Runtime.identity())
        Result.push_back({Owner->shared_from_this(), Owner->Symbols[Number]});
  return Result;
}

void Registry::addAlias(const void *Alias, const void *Stub, bool IsStandIn) {
  std::lock_guard Lock(Mutex);
  Aliases[Alias] = {Stub, IsStandIn};
}

void Registry::removeAlias(const void *Alias) {
  std::lock_guard Lock(Mutex);
  Aliases.erase(Alias);
}

const void *Registry::original(const void *Handle) {
  std::lock_guard Lock(Mutex);
  auto Found = Aliases.find(Handle);
  return Found != Aliases.end() && Found->second.IsStandIn ? Found->second.Stub
                                                           : Handle;
}

void Registry::setDeviceAttribute(const void *Stub, int Device,
                                  cudaFuncAttribute Name, int Value) {
  std::lock_guard Lock(Mutex);
  DeviceAttributes &Set = Attributes[{Stub, Device}];
  Set.Values[Name] = Value;
  ++Set.Changes;
}

Registry::DeviceAttributes Registry::deviceAttributes(const void *Stub,
                                                      int Device) {
  std::lock_guard Lock(Mutex);
  return Attributes.lookup({Stub, Device});
}

} // namespace jitspec
