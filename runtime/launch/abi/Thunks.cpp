// Is compiled to bitcode, of which every CUDA file's object gets what it needs.
// The file's hooked calls go to these thunks, so they reach libjitspec whoever
// does the link. A constructor chooses one of three ways for the whole link:
//
// - Wrappers or interposers catch its calls already. The thunks pass them on.
// - cudart is shared. libjitspec redirects the link's imports, which catches
//   the calls of other compilers' files too. The thunks pass them on.
// - cudart is static. The thunks call the hooks, and other files go unseen.
//
// A link keeps one copy of each symbol here, which may be another release's. So
// a symbol that changes its meaning needs a new name. C programs link this too,
// so it may use nothing of the C++ library. Nor does it call dlsym: the runtime
// would have to search the program for what else it looks up.

#include "HookABI.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <initializer_list>
#include <link.h>
#include <strings.h>

using namespace jitspec;

#define IF_LINKED __attribute__((weak, visibility("hidden")))

// Before glibc 2.34 they are in libdl, which the link need not name.
#pragma weak dlopen
#pragma weak dlerror

static bool isSetTo(const char *Setting, const char *Wanted) {
  const char *Value = getenv(Setting);
  return Value && !strcasecmp(Value, Wanted);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
/// The plugin puts in the libjitspec of the install that compiles the file.
__attribute__((weak)) extern const char __jitspec_own_runtime[] = "";
/// No link has the last. gold does not make such a symbol's address null.
IF_LINKED void __wrap___cudaInitModule(), __jitspec_check_interposers(),
    __jitspec_missing();
IF_LINKED bool __jitspec_interposes();

struct {
  bool Connected, Explained;
  HookFinder *FindHook; ///< Null if the thunks pass their calls on.
  Cudart Runtime;
  char WhyAbsent[256];
} __jitspec_link;

__attribute__((cold, noinline)) void __jitspec_explain() {
  if (!*__jitspec_link.WhyAbsent ||
      __atomic_exchange_n(&__jitspec_link.Explained, true, __ATOMIC_RELAXED))
    return;
  if (isSetTo("JITSPEC_LOG", "off") || isSetTo("JITSPEC_POLICY", "off"))
    return;
  fprintf(stderr,
          "jitspec: warning: the program has no SASS for this GPU, and needs "
          "jitspec's runtime to compile some: %s\n",
          __jitspec_link.WhyAbsent);
}
}

template <class Function> static bool isLinked(Function *Symbol) {
  auto *volatile Address = reinterpret_cast<void (*)()>(Symbol);
  return Address != __jitspec_missing;
}

static bool isCaughtAlready() {
  if (isLinked(__wrap___cudaInitModule))
    return true;
  // The interposers of earlier releases cannot be asked.
  return isLinked(__jitspec_interposes) ? __jitspec_interposes()
                                        : isLinked(__jitspec_check_interposers);
}

static void noteAbsence(const char *Why) {
  if (!*__jitspec_link.WhyAbsent)
    snprintf(__jitspec_link.WhyAbsent, sizeof __jitspec_link.WhyAbsent, "%s",
             Why);
}

/// A process must have one libjitspec, so one that is loaded comes first.
static void loadRuntime() {
  constexpr const char *Soname = "libjitspec.so.1";
  if (!dlopen || !dlerror)
    return noteAbsence("it cannot be loaded unless the link has -ldl");
  if (dlopen(Soname, RTLD_NOW | RTLD_NOLOAD))
    return;
  for (const char *Name : {__jitspec_own_runtime, Soname}) {
    if (dlopen(Name, RTLD_NOW))
      return;
    noteAbsence(dlerror());
  }
}

static int findConnector(dl_phdr_info *Object, size_t, void *Result) {
  constexpr ConnectNote Wanted;
  for (size_t I = 0; I < Object->dlpi_phnum; ++I) {
    const ElfW(Phdr) &Segment = Object->dlpi_phdr[I];
    if (Segment.p_type != PT_NOTE)
      continue;
    auto *Notes = reinterpret_cast<char *>(Object->dlpi_addr + Segment.p_vaddr);
    if (auto *Note = static_cast<ConnectNote *>(
            memmem(Notes, Segment.p_memsz, &Wanted,
                   offsetof(ConnectNote, Distance)))) {
      *static_cast<void **>(Result) =
          reinterpret_cast<char *>(&Note->Distance) + Note->Distance;
      return 1;
    }
  }
  return 0;
}

/// Every object has this as a constructor, before those of the program.
extern "C" __attribute__((cold, noinline)) void __jitspec_connect() {
  auto &Link = __jitspec_link;
  if (Link.Connected || isCaughtAlready())
    return;
  Link.Connected = true;
  loadRuntime();
  Connector *Connect = nullptr;
  if (!dl_iterate_phdr(findConnector, &Connect)) {
    noteAbsence("the libjitspec that is loaded is too old; upgrade it");
    if (isSetTo("JITSPEC_LOG", "info"))
      fprintf(stderr, "jitspec: only embedded code will run: %s\n",
              Link.WhyAbsent);
    return;
  }
  *Link.WhyAbsent = 0;
  // Not a constant: a program without PIE would have to give these functions
  // addresses of its own.
  Cudart &Runtime = Link.Runtime;
  Runtime.Size = sizeof Runtime;
#define FILL(Member, Symbol) Runtime.Member = Symbol;
  JITSPEC_CUDART_CALLS(FILL)
  Runtime.HasUnseenCallers = true;
  Link.FindHook = Connect(Runtime);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

template <class Function, class... Params>
__attribute__((always_inline)) static auto call(void *&Hook, const char *Name,
                                                Function *Real, bool PerThread,
                                                Params... Args) {
  using Result = typename Signature<Function>::Result;
  void *Found = __atomic_load_n(&Hook, __ATOMIC_RELAXED);
  if (!Found && __jitspec_link.FindHook)
    __atomic_store_n(&Hook, Found = __jitspec_link.FindHook(Name),
                     __ATOMIC_RELAXED);
  if (Found)
    return reinterpret_cast<Result (*)(const Caller<Function> &, Params...)>(
        Found)({__jitspec_link.Runtime, Real, PerThread}, Args...);
  if constexpr (std::is_same_v<Result, cudaError_t>) {
    cudaError_t Status = Real(Args...);
    if (Status == cudaErrorNoKernelImageForDevice)
      __jitspec_explain();
    return Status;
  } else {
    return Real(Args...);
  }
}

// Never inlined: the file's own declaration may be of another version.
#define CALL(Name, Symbol, PerThread, ...)                                     \
  call(__jitspec_hook_of_##Symbol, #Name, Symbol,                              \
       PerThread __VA_OPT__(, ) __VA_ARGS__)
#define THUNK(Name, Arity, Symbol, PerThread)                                  \
  extern "C" {                                                                 \
  void *__jitspec_hook_of_##Symbol;                                            \
  __attribute__((noinline)) JITSPEC_RESULT(Name) __jitspec_thunk_              \
      ##Symbol(JITSPEC_PARAMS(Name, Arity)) {                                  \
    return CALL(Name, Symbol, PerThread, JITSPEC_ARGS(Arity));                 \
  }                                                                            \
  }
#define HOOK(Name, Arity) THUNK(Name, Arity, Name, false)
#define PER_THREAD(Name, Arity, Suffix)                                        \
  extern "C" decltype(Name) Name##Suffix;                                      \
  THUNK(Name, Arity, Name##Suffix, true)
#include "Hooks.def"
