// The targets of the linker's --wrap options. Every program and library gets
// its own hidden copy, whose __real_ symbols bind to its own cudart.

#include "HookABI.h"

#define DECLARE_REAL(Name, Symbol) extern "C" decltype(Name) __real_##Symbol;
#define HOOK(Name, Arity) DECLARE_REAL(Name, Name)
#define PER_THREAD(Name, Arity, Suffix) DECLARE_REAL(Name, Name##Suffix)
#include "Hooks.def"
#define OPTIONAL(Symbol)                                                       \
  extern "C" __attribute__((weak)) decltype(__real_##Symbol) __real_##Symbol;
JITSPEC_OPTIONAL_CALLS(OPTIONAL)

static constexpr jitspec::Cudart Runtime = {
    sizeof(jitspec::Cudart),
    __real___cudaRegisterFatBinary,
    __cudaRegisterFatBinaryEnd,
    __real___cudaUnregisterFatBinary,
    __real___cudaRegisterFunction,
    __real___cudaRegisterVar,
    __real___cudaRegisterManagedVar,
    __real___cudaInitModule,
    cudaFree,
    __real_cudaGetFuncBySymbol,
    __real_cudaGetSymbolAddress,
    cudaGetLastError,
    cudaPeekAtLastError,
    __real_cudaFuncSetAttribute,
    cudaRuntimeGetVersion,
    /*HasUnseenCallers=*/false,
};

#define CALL(Hook, ...) Hook(Self __VA_OPT__(, ) __VA_ARGS__)
#define WRAP(Name, Arity, Symbol, PerThread)                                   \
  extern "C" JITSPEC_RESULT(Name)                                              \
      __wrap_##Symbol(JITSPEC_PARAMS(Name, Arity)) {                           \
    static constexpr jitspec::Caller<decltype(Name)> Self{                     \
        Runtime, __real_##Symbol, PerThread};                                  \
    return CALL(jitspec_hook_##Name, JITSPEC_ARGS(Arity));                     \
  }
#define HOOK(Name, Arity) WRAP(Name, Arity, Name, false)
#define PER_THREAD(Name, Arity, Suffix) WRAP(Name, Arity, Name##Suffix, true)
#include "Hooks.def"
