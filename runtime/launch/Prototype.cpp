#include "Prototype.h"

namespace jitspec {

bool Prototype::load(const Cudart &Runtime, const void *Handle, int SMs) {
  if (Runtime.GetFuncBySymbol(&Function, Handle) != cudaSuccess)
    return false;
  driver().FuncLoad(Function);
  driver().FuncGetAttribute(&MaxThreads,
                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, Function);
  Multiprocessors = SMs;
  this->Runtime = &Runtime;
  this->Handle = Handle;
  return true;
}

bool Prototype::set(CUfunction_attribute Name, int Value) const {
  // A value set through the driver rules launches from then on, whatever cudart
  // is told, and cudaFuncGetAttributes does not show it.
  if (!Runtime || Runtime->Size <= offsetof(Cudart, FuncSetAttribute))
    return driver().FuncSetAttribute(Function, Name, Value) == CUDA_SUCCESS;
  bool HadError = Runtime->PeekAtLastError() != cudaSuccess;
  if (Runtime->FuncSetAttribute(Handle, static_cast<cudaFuncAttribute>(Name),
                                Value) == cudaSuccess)
    return true;
  if (!HadError)
    Runtime->GetLastError();
  return false;
}

bool Prototype::copyTo(const Prototype &Other) const {
  const Driver &D = driver();
  for (CUfunction_attribute Name :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH}) {
    int Wanted = 0, Present = 0;
    if (D.FuncGetAttribute(&Wanted, Name, Function) == CUDA_SUCCESS &&
        D.FuncGetAttribute(&Present, Name, Other.Function) == CUDA_SUCCESS &&
        Wanted != Present && !Other.set(Name, Wanted))
      return false;
  }
  return Other.Function == Function || Epoch == 1 ||
         D.FuncSetCacheConfig(Other.Function, CacheConfig) == CUDA_SUCCESS;
}

} // namespace jitspec
