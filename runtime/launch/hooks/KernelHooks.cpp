// The calls that change a kernel's attributes, or hand out a handle to it.

#include "Roots.h"
#include "Translate.h"

using namespace jitspec;

/// Attributes are set on the generic kernel; variants copy them when they can
/// see that something has changed.
template <class Fn, class NoteFn>
static cudaError_t changeAttributes(const Cudart &Runtime, const void *Handle,
                                    Fn Change, NoteFn NoteSuccess) {
  KernelInstance *Kernel = findKernel(Runtime, Handle);
  if (!Kernel)
    return Change(Handle);
  cudaError_t Result = Change(Kernel->original().Handle);
  if (Result == cudaSuccess)
    NoteSuccess(*Kernel);
  ++Kernel->original().Loaded.Epoch;
  return Result;
}

/// The program is about to get a handle, whose uses no hook will see.
static const void *handOut(KernelInstance &Kernel) {
  Kernel.original().Loaded.expose();
  return pinKernel(Kernel, nullptr);
}

JITSPEC_HOOK(cudaFuncSetAttribute, const void *Kernel, cudaFuncAttribute Name,
             int Value) {
  return changeAttributes(
      C.Runtime, Kernel,
      [&](const void *Generic) { return C.Real(Generic, Name, Value); },
      [&](KernelInstance &Known) {
        Known.supersedeDeviceAttribute(Name, Value);
      });
}

JITSPEC_HOOK(cudaFuncSetCacheConfig, const void *Kernel, cudaFuncCache Config) {
  return changeAttributes(
      C.Runtime, Kernel,
      [&](const void *Generic) { return C.Real(Generic, Config); },
      [&](KernelInstance &Known) {
        Known.original().Loaded.CacheConfig = static_cast<CUfunc_cache>(Config);
      });
}

JITSPEC_HOOK(cudaKernelSetAttributeForDevice, cudaKernel_t Handle,
             cudaFuncAttribute Name, int Value, int Device) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  cudaError_t Result = C.Real(Handle, Name, Value, Device);
  if (Kernel && Result == cudaSuccess) {
    roots().State.Modules.setDeviceAttribute(Kernel->stub(), Device, Name,
                                             Value);
    // Each context takes it at its next look-up.
    roots().State.Modules.invalidate();
  }
  return Result;
}

JITSPEC_HOOK(cudaGetKernel, cudaKernel_t *Result, const void *Handle) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  if (!Kernel)
    return C.Real(Result, Handle);
  const void *Generic = handOut(*Kernel);
  cudaError_t Status = C.Real(Result, Generic);
  // cudart 12.6 gives back what it was given, which is known already.
  if (Status == cudaSuccess && *Result != Generic)
    roots().State.Modules.addAlias(*Result, Kernel->stub(),
                                   /*IsStandIn=*/false);
  return Status;
}

JITSPEC_HOOK(cudaGetFuncBySymbol, cudaFunction_t *Result, const void *Handle) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  return C.Real(Result, Kernel ? handOut(*Kernel) : Handle);
}
