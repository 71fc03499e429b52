// The binary interface between the wrappers, which are linked into every
// program and library, and the hooks in libjitspec. A wrapper adds one argument
// that says who calls, so each hook can forward to the caller's own cudart.

#ifndef JITSPEC_LAUNCH_HOOKABI_H
#define JITSPEC_LAUNCH_HOOKABI_H

#include "CudartVersions.h"
#include <cstddef>
#include <cstdint>
#include <tuple>

// cudart exports these, but declares them only for nvcc's generated code.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void **__cudaRegisterFatBinary(void *Wrapper);
void __cudaRegisterFatBinaryEnd(void **Handle);
void __cudaUnregisterFatBinary(void **Handle);
void __cudaRegisterFunction(void **Handle, const char *Stub, char *DeviceName,
                            const char *Name, int ThreadLimit, uint3 *, uint3 *,
                            dim3 *, dim3 *, int *);
void __cudaRegisterVar(void **Handle, char *Shadow, char *DeviceName,
                       const char *Name, int Extern, size_t Size, int Constant,
                       int Global);
void __cudaRegisterManagedVar(void **Handle, void **Pointer, char *DeviceName,
                              const char *Name, int Extern, size_t Size,
                              int Constant, int Global);
char __cudaInitModule(void **Handle);
cudaError_t __cudaLaunchKernel(cudaKernel_t Kernel, dim3 Grid, dim3 Block,
                               void **Args, size_t Shared, cudaStream_t Stream);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace jitspec {

/// The unhooked functions of one copy of cudart. Members may only be appended.
struct Cudart {
  size_t Size;
  decltype(__cudaRegisterFatBinary) *RegisterFatBinary;
  decltype(__cudaRegisterFatBinaryEnd) *RegisterFatBinaryEnd;
  decltype(__cudaUnregisterFatBinary) *UnregisterFatBinary;
  decltype(__cudaRegisterFunction) *RegisterFunction;
  decltype(__cudaRegisterVar) *RegisterVar;
  decltype(__cudaRegisterManagedVar) *RegisterManagedVar;
  decltype(__cudaInitModule) *InitModule;
  decltype(cudaFree) *Free;
  decltype(cudaGetFuncBySymbol) *GetFuncBySymbol;
  decltype(cudaGetSymbolAddress) *GetSymbolAddress;
  decltype(cudaGetLastError) *GetLastError, *PeekAtLastError;
  /// The first version of the table ends before this.
  decltype(cudaFuncSetAttribute) *FuncSetAttribute;
  /// The second ends before this. Both were for CUDA 13 alone.
  decltype(cudaRuntimeGetVersion) *RuntimeGetVersion;
  /// Other files of the link call this copy without passing through the hooks.
  bool HasUnseenCallers;

  bool hasUnseenCallers() const {
    return Size > offsetof(Cudart, HasUnseenCallers) && HasUnseenCallers;
  }
  int version() const {
    int Version = 13000;
    if (Size > offsetof(Cudart, RuntimeGetVersion))
      RuntimeGetVersion(&Version);
    return Version;
  }
  /// Equal for all tables of one copy. Interposers.cpp leaves this call alone.
  const void *identity() const {
    return reinterpret_cast<const void *>(RegisterFatBinaryEnd);
  }
};

/// The functions of a Cudart: M(member, function).
#define JITSPEC_CUDART_CALLS(M)                                                \
  M(RegisterFatBinary, __cudaRegisterFatBinary)                                \
  M(RegisterFatBinaryEnd, __cudaRegisterFatBinaryEnd)                          \
  M(UnregisterFatBinary, __cudaUnregisterFatBinary)                            \
  M(RegisterFunction, __cudaRegisterFunction)                                  \
  M(RegisterVar, __cudaRegisterVar)                                            \
  M(RegisterManagedVar, __cudaRegisterManagedVar)                              \
  M(InitModule, __cudaInitModule)                                              \
  M(Free, cudaFree)                                                            \
  M(GetFuncBySymbol, cudaGetFuncBySymbol)                                      \
  M(GetSymbolAddress, cudaGetSymbolAddress)                                    \
  M(GetLastError, cudaGetLastError)                                            \
  M(PeekAtLastError, cudaPeekAtLastError)                                      \
  M(FuncSetAttribute, cudaFuncSetAttribute)                                    \
  M(RuntimeGetVersion, cudaRuntimeGetVersion)

/// Gives the hook of a row of Hooks.def, or null if the runtime is older.
using HookFinder = void *(const char *Name);
/// Tells libjitspec of a link without wrappers, in which \p Runtime lies.
/// Returns null if it now catches the link's calls by itself.
using Connector = HookFinder *(const Cudart &Runtime);

/// The ELF note by which libjitspec says where its Connector is.
struct ConnectNote {
  uint32_t OwnerSize = 8, DataSize = 4, Type = 1;
  char Owner[8] = "jitspec";
  int32_t Distance = 0; ///< From this member.
};

template <class Function> struct Caller {
  const Cudart &Runtime;
  Function *Real;
  bool PerThread; ///< The null stream is the thread's own.
};

template <class Function> struct Signature;
template <class R, class... Params> struct Signature<R(Params...)> {
  using Result = R;
  template <size_t I>
  using Param = std::tuple_element_t<I, std::tuple<Params...>>;
};

} // namespace jitspec

// Parameter and argument lists by arity, with the types of cudart's header.
#define JITSPEC_PARAM(F, I) jitspec::Signature<decltype(F)>::Param<I> A##I
#define JITSPEC_ARG(F, I) A##I
#define JITSPEC_EACH0(M, F)
#define JITSPEC_EACH1(M, F) M(F, 0)
#define JITSPEC_EACH2(M, F) JITSPEC_EACH1(M, F), M(F, 1)
#define JITSPEC_EACH3(M, F) JITSPEC_EACH2(M, F), M(F, 2)
#define JITSPEC_EACH4(M, F) JITSPEC_EACH3(M, F), M(F, 3)
#define JITSPEC_EACH5(M, F) JITSPEC_EACH4(M, F), M(F, 4)
#define JITSPEC_EACH6(M, F) JITSPEC_EACH5(M, F), M(F, 5)
#define JITSPEC_EACH7(M, F) JITSPEC_EACH6(M, F), M(F, 6)
#define JITSPEC_EACH8(M, F) JITSPEC_EACH7(M, F), M(F, 7)
#define JITSPEC_EACH9(M, F) JITSPEC_EACH8(M, F), M(F, 8)
#define JITSPEC_EACH10(M, F) JITSPEC_EACH9(M, F), M(F, 9)
#define JITSPEC_PARAMS(F, Arity) JITSPEC_EACH##Arity(JITSPEC_PARAM, F)
#define JITSPEC_ARGS(Arity) JITSPEC_EACH##Arity(JITSPEC_ARG, )
#define JITSPEC_RESULT(F) jitspec::Signature<decltype(F)>::Result

/// The head of the hook for \p Name. Its caller is `C`.
#define JITSPEC_HOOK(Name, ...)                                                \
  extern "C" __attribute__((visibility("default"))) JITSPEC_RESULT(Name)       \
      jitspec_hook_##Name(                                                     \
          const jitspec::Caller<decltype(Name)> &C __VA_OPT__(, ) __VA_ARGS__)

#define HOOK(Name, Arity) JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity));
#include "Hooks.def"

#endif
