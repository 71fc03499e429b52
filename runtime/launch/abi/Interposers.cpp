// Goes into the object of `-dlink`, which any compiler may link. Such a link
// has no --wrap options and no libjitspec. So this defines the hooked calls
// itself, hidden, which catches those of the whole program or library, as
// --wrap would. It finds the shared cudart's functions, and libjitspec, at the
// first call.
//
// The definitions are weak. Several such objects share the first one's, and a
// static cudart replaces them all. C programs link this too, so it may use
// nothing of the C++ library.

#include "HookABI.h"
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <initializer_list>
#include <pthread.h>
#include <strings.h>

#define LINK_WIDE extern "C" __attribute__((weak, visibility("hidden")))

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
/// The libjitspec of the install that made the object.
LINK_WIDE const char __jitspec_runtime_path[];
/// No link has the second. gold does not make such a symbol's address null.
LINK_WIDE void __wrap_cudaDeviceReset(), __jitspec_missing();
LINK_WIDE void __jitspec_check_interposers();
/// False if a static cudart has replaced them.
LINK_WIDE bool __jitspec_interposes();
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {
struct Targets {
#define HOOK(Name, Arity)                                                      \
  decltype(jitspec_hook_##Name) *Hook_##Name;                                  \
  decltype(Name) *Real_##Name;
#define PER_THREAD(Name, Arity, Suffix) decltype(Name) *Real_##Name##Suffix;
#include "Hooks.def"
  jitspec::Cudart Runtime;
  bool Hooked;
};
} // namespace

static Targets Found;

/// Whether the linker wrapper did the link. Then its wrappers call the hooks.
static bool isWrapped() { return __wrap_cudaDeviceReset != __jitspec_missing; }

static void warnOfNoJit(const char *Why) {
  for (const char *Setting : {"JITSPEC_LOG", "JITSPEC_POLICY"})
    if (const char *Value = getenv(Setting); Value && !strcasecmp(Value, "off"))
      return;
  fprintf(stderr, "jitspec: warning: only embedded code will run: %s\n", Why);
}

template <class Function>
static bool find(void *Library, const char *Name, Function *&Result) {
  Result = reinterpret_cast<Function *>(dlsym(Library, Name));
  return Result;
}

/// A process must have one libjitspec, so one that is loaded comes first.
static bool findHooks() {
  constexpr const char *Soname = "libjitspec.so.1";
  void *Library = dlopen(Soname, RTLD_NOW | RTLD_NOLOAD);
  for (const char *Name : {__jitspec_runtime_path, Soname})
    if (!Library)
      Library = dlopen(Name, RTLD_NOW);
  bool All = Library;
#define HOOK(Name, Arity)                                                      \
  All = All && find(Library, "jitspec_hook_" #Name, Found.Hook_##Name);
#include "Hooks.def"
  return All;
}

/// Where to look for the link's own cudart, as the process may hold another.
static void *cudartScope() {
  constexpr const char *Name = "__cudaRegisterFatBinaryEnd";
  auto *Own = reinterpret_cast<void *>(__cudaRegisterFatBinaryEnd);
  Dl_info File;
  void *Library = dlsym(RTLD_DEFAULT, Name) != Own && dladdr(Own, &File)
                      ? dlopen(File.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : nullptr;
  return Library ? Library : RTLD_DEFAULT;
}

static void findTargets() {
  void *Scope = cudartScope();
#define HOOK(Name, Arity) find(Scope, #Name, Found.Real_##Name);
#define PER_THREAD(Name, Arity, Suffix) HOOK(Name##Suffix, Arity)
#include "Hooks.def"
  dlerror(); // Not every version has every call.
  if (isWrapped())
    return;

  static_assert(offsetof(jitspec::Cudart, HasUnseenCallers) + sizeof(void *) ==
                    sizeof(jitspec::Cudart),
                "a new member must be set here too");
  Found.Runtime = {sizeof(jitspec::Cudart),
                   Found.Real___cudaRegisterFatBinary,
                   __cudaRegisterFatBinaryEnd,
                   Found.Real___cudaUnregisterFatBinary,
                   Found.Real___cudaRegisterFunction,
                   Found.Real___cudaRegisterVar,
                   Found.Real___cudaRegisterManagedVar,
                   Found.Real___cudaInitModule,
                   cudaFree,
                   Found.Real_cudaGetFuncBySymbol,
                   Found.Real_cudaGetSymbolAddress,
                   cudaGetLastError,
                   cudaPeekAtLastError,
                   Found.Real_cudaFuncSetAttribute,
                   cudaRuntimeGetVersion,
                   /*HasUnseenCallers=*/false};
  Found.Hooked = findHooks();
  if (!Found.Hooked)
    warnOfNoJit(dlerror());
}

static const Targets &targets() {
  static pthread_once_t Once = PTHREAD_ONCE_INIT;
  pthread_once(&Once, findTargets);
  return Found;
}

#define CALL(Hook, ...) Hook(Self __VA_OPT__(, ) __VA_ARGS__)
#define INTERPOSE(Name, Arity, Symbol, PerThread)                              \
  LINK_WIDE JITSPEC_RESULT(Name) Symbol(JITSPEC_PARAMS(Name, Arity)) {         \
    const Targets &To = targets();                                             \
    if (!To.Hooked)                                                            \
      return To.Real_##Symbol(JITSPEC_ARGS(Arity));                            \
    jitspec::Caller<decltype(Name)> Self{To.Runtime, To.Real_##Symbol,         \
                                         PerThread};                           \
    return CALL(To.Hook_##Name, JITSPEC_ARGS(Arity));                          \
  }
#define HOOK(Name, Arity) INTERPOSE(Name, Arity, Name, false)
#define PER_THREAD(Name, Arity, Suffix)                                        \
  INTERPOSE(Name, Arity, Name##Suffix, true)
#include "Hooks.def"

/// This object's own definition, whichever one the link chose.
static cudaError_t ownDeviceReset() __attribute__((alias("cudaDeviceReset")));

bool __jitspec_interposes() {
  auto *volatile Chosen = cudaDeviceReset;
  return Chosen == ownDeviceReset;
}

void __jitspec_check_interposers() {
  static bool Checked;
  if (!Checked && !isWrapped() && !__jitspec_interposes())
    warnOfNoJit("the static cudart was linked without jitspec; link with "
                "-lcudart, with jitspec-cuda, or with the flags of "
                "`pkg-config --libs jitspec`");
  Checked = true;
}

[[gnu::constructor]] static void checkAtStart() {
  __jitspec_check_interposers();
}
