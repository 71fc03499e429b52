// The one write to a variable whose contents are known when the call returns.

#include "Constants.h"
#include "Driver.h"
#include "Translate.h"

using namespace jitspec;

/// Under cudaMemcpyDefault, and with pinned memory, the GPU may be the writer
/// of the source; so it is read only after the copy, and only if the host can.
static bool isHostSource(const void *Source, cudaMemcpyKind Kind) {
  unsigned Type = 0;
  CUpointer_attribute Name = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void *Value = &Type;
  return (Kind == cudaMemcpyHostToDevice || Kind == cudaMemcpyDefault) &&
         driver().PointerGetAttributes(1, &Name, &Value,
                                       reinterpret_cast<CUdeviceptr>(Source)) ==
             CUDA_SUCCESS &&
         (Type == 0 || Type == CU_MEMORYTYPE_HOST);
}

JITSPEC_HOOK(cudaMemcpyToSymbol, const void *Symbol, const void *Source,
             size_t Count, size_t Offset, cudaMemcpyKind Kind) {
  TranslatedSymbol Target = translateSymbol(C.Runtime, Symbol);
  if (!Target.Tracked)
    return C.Real(Symbol, Source, Count, Offset, Kind);
  cudaError_t Result = cudaSuccess;
  Target.Tracked->write(
      Target.Name, Offset, {static_cast<const char *>(Source), Count}, [&] {
        Result = C.Real(Target.Symbol, Source, Count, Offset, Kind);
        // A per-thread stream does not wait for launches on the others.
        return Result == cudaSuccess && !C.PerThread &&
               isHostSource(Source, Kind);
      });
  return Result;
}
