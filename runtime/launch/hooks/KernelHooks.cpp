// The calls that change a kernel's attributes, or hand out a handle to it.

#include "Roots.h"
#include "Translate.h"

using namespace jitspec;

/// Attributes are set on the generic kernel; variants copy them when they can
/// see that something has changed.
template <class Fn>
static cudaError_t changeAttributes(const Cudart &Runtime, const void *Handle,
                                    Fn Change) {
  KernelInstance *Kernel = findKernel(Runtime, Handle);
  if (!Kernel)
    return Change(Handle, nullptr);
  cudaError_t Result = Change(Kernel->original().Handle, Kernel);
  ++Kernel->original().Loaded.Epoch;
  return Result;
}

JITSPEC_HOOK(cudaFuncSetAttribute, const void *Kernel, cudaFuncAttribute Name,
             int Value) {
  return changeAttributes(C.Runtime, Kernel,
                          [&](const void *Generic, KernelInstance *Known) {
                            cudaError_t Result = C.Real(Generic, Name, Value);
                            if (Known && Result == cudaSuccess)
                              Known->supersedeDeviceAttribute(Name, Value);
                            return Result;
                          });
}

JITSPEC_HOOK(cudaFuncSetCacheConfig, const void *Kernel, cudaFuncCache Config) {
  return changeAttributes(C.Runtime, Kernel,
                          [&](const void *Generic, KernelInstance *Known) {
                            cudaError_t Result = C.Real(Generic, Config);
                            if (Known && Result == cudaSuccess)
                              Known->original().Loaded.CacheConfig =
                                  static_cast<CUfunc_cache>(Config);
                            return Result;
                          });
}

JITSPEC_HOOK(cudaKernelSetAttributeForDevice, cudaKernel_t Handle,
             cudaFuncAttribute Name, int Value, int Device) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  cudaError_t Result = C.Real(Handle, Name, Value, Device);
  if (Kernel && Result == cudaSuccess) {
    roots().State.Modules.setDeviceAttribute(Kernel->stub(), Device, Name,
                                             Value);
    roots().State.Modules.invalidate(); // Each context takes it at its next
                                        // look-up.
  }
  return Result;
}

JITSPEC_HOOK(cudaGetKernel, cudaKernel_t *Result, const void *Handle) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  if (!Kernel)
    return C.Real(Result, Handle);
  Kernel->loseConstants();
  Kernel->original().Loaded.expose();
  cudaError_t Status = C.Real(Result, pinKernel(*Kernel, nullptr));
  if (Status == cudaSuccess)
    roots().State.Modules.addAlias(*Result, Kernel->stub(),
                                   /*IsStandIn=*/false);
  return Status;
}

JITSPEC_HOOK(cudaGetFuncBySymbol, cudaFunction_t *Result, const void *Handle) {
  KernelInstance *Kernel = findKernel(C.Runtime, Handle);
  if (!Kernel)
    return C.Real(Result, Handle);
  Kernel->loseConstants();
  Kernel->original().Loaded.expose();
  return C.Real(Result, pinKernel(*Kernel, nullptr));
}
