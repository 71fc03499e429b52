// A slot must hold a function with the call's own parameters, which therefore
// has to know its cudart by itself. So there is a set of such entries for each
// of the few shared cudarts that a process can hold.

#include "Redirect.h"
#include "HookABI.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace jitspec {
namespace {

constexpr size_t MaxCopies = 3;

enum Row : size_t {
#define HOOK(Name, Arity) Row_##Name,
#define PER_THREAD(Name, Arity, Suffix) Row_##Name##Suffix,
#include "Hooks.def"
  RowCount
};

constexpr StringLiteral Symbols[] = {
#define HOOK(Name, Arity) #Name,
#define PER_THREAD(Name, Arity, Suffix) #Name #Suffix,
#include "Hooks.def"
};

struct SharedCudart {
  Cudart Runtime;
  void *Real[RowCount];
};
/// Each is filled once, before any slot leads to it.
SharedCudart Copies[MaxCopies];

template <size_t Copy, Row Call, bool PerThread, auto Hook, class Function>
struct Entry;
template <size_t Copy, Row Call, bool PerThread, auto Hook, class R,
          class... Params>
struct Entry<Copy, Call, PerThread, Hook, R(Params...)> {
  static R call(Params... Args) {
    auto *Real = reinterpret_cast<R (*)(Params...)>(Copies[Copy].Real[Call]);
    return Hook({Copies[Copy].Runtime, Real, PerThread}, Args...);
  }
};

} // namespace

template <size_t Copy = 0> static void *entry(size_t Wanted, Row Call) {
  if constexpr (Copy + 1 < MaxCopies)
    if (Wanted != Copy)
      return entry<Copy + 1>(Wanted, Call);
  switch (Call) {
#define ENTRY(Name, Symbol, PerThread)                                         \
  case Row_##Symbol:                                                           \
    return reinterpret_cast<void *>(                                           \
        Entry<Copy, Row_##Symbol, PerThread, jitspec_hook_##Name,              \
              decltype(Name)>::call);
#define HOOK(Name, Arity) ENTRY(Name, Name, false)
#define PER_THREAD(Name, Arity, Suffix) ENTRY(Name, Name##Suffix, true)
#include "Hooks.def"
  case RowCount:
    break;
  }
  return nullptr;
}

/// What an import of \p Library's function is bound to. That is the function of
/// a tool, if one is preloaded.
static void *resolve(void *Library, const char *Name) {
  void *Own = dlsym(Library, Name);
  void *First = Own ? dlsym(RTLD_DEFAULT, Name) : nullptr;
  if (!First || First == Own)
    return Own;
  std::optional<LoadedObject> Other = LoadedObject::holding(First);
  bool IsTool = Other && !Other->Path.empty() &&
                !Other->fileName().starts_with("libcudart");
  return IsTool ? First : Own;
}

static std::optional<SharedCudart> describe(const void *Identity) {
  std::optional<LoadedObject> File = LoadedObject::holding(Identity);
  // It stays open, as the entries may be used again.
  void *Library = File && !File->Path.empty()
                      ? dlopen(File->Path.data(), RTLD_LAZY | RTLD_NOLOAD)
                      : nullptr;
  if (!Library)
    return std::nullopt;
  SharedCudart Found{{sizeof(Cudart)}};
  bool Complete = true;
#define FILL(Member, Symbol)                                                   \
  Found.Runtime.Member =                                                       \
      reinterpret_cast<decltype(Symbol) *>(resolve(Library, #Symbol));         \
  Complete = Complete && Found.Runtime.Member;
  JITSPEC_CUDART_CALLS(FILL)
  for (auto [Real, Symbol] : zip(Found.Real, Symbols))
    Real = resolve(Library, Symbol.data());
  dlerror(); // Not every version has every call.
  if (!Complete || Found.Runtime.identity() != Identity)
    return std::nullopt;
  return Found;
}

static std::optional<size_t> findCopy(const void *Identity) {
  static std::mutex Mutex;
  auto PlaceOf = [](const void *Identity) -> size_t {
    return find_if(Copies,
                   [&](const SharedCudart &C) {
                     return C.Runtime.identity() == Identity;
                   }) -
           Copies;
  };
  std::unique_lock Lock(Mutex);
  if (PlaceOf(Identity) == MaxCopies) {
    // Another constructor may hold the loader's lock, and want ours.
    Lock.unlock();
    std::optional<SharedCudart> New = describe(Identity);
    Lock.lock();
    if (size_t Free = PlaceOf(nullptr);
        New && Free < MaxCopies && PlaceOf(Identity) == MaxCopies)
      Copies[Free] = *New;
  }
  size_t Place = PlaceOf(Identity);
  return Place < MaxCopies ? std::optional(Place) : std::nullopt;
}

bool redirect(const LoadedObject &Object, const void *Identity,
              function_ref<bool(StringRef)> Wanted) {
  // A static cudart is either in the object, or in another that exports it.
  if (!Identity || Object.holds(Identity))
    return false;
  std::optional<size_t> Copy = findCopy(Identity);
  if (!Copy)
    return false;
  SmallVector<LoadedObject::Change> Changes;
  for (const LoadedObject::Import &I : Object.cudartImports()) {
    auto Call = Row(find(Symbols, I.Name) - Symbols);
    if (Call == RowCount || !Copies[*Copy].Real[Call] || !Wanted(I.Name))
      continue;
    // A call that has been through a hook would come to it again.
    if (I.IsShared)
      return false;
    Changes.push_back({I.Slot, entry(*Copy, Call)});
  }
  return !Changes.empty() && Object.change(Changes);
}

void *findHook(const char *Name) {
#define HOOK(Call, Arity)                                                      \
  if (!std::strcmp(Name, #Call))                                               \
    return reinterpret_cast<void *>(jitspec_hook_##Call);
#include "Hooks.def"
  return nullptr;
}

} // namespace jitspec
