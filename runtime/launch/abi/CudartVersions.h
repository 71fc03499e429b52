// The hooked calls that only some versions of cudart have. jitspec is built
// with the headers of one version and serves all, so they are declared here.
// What else depends on the version is in runtime/format/CudaVersion.h.

#ifndef JITSPEC_LAUNCH_CUDARTVERSIONS_H
#define JITSPEC_LAUNCH_CUDARTVERSIONS_H

#define CUDA_ENABLE_DEPRECATED
#include <cstring>
#include <cuda_runtime_api.h>

/// No link may insist on these.
#define JITSPEC_OPTIONAL_CALLS(M)                                              \
  /* Before 13.0. */                                                           \
  M(cudaGraphAddNode_v2)                                                       \
  M(cudaLaunchCooperativeKernelMultiDevice)                                    \
  M(cudaWaitExternalSemaphoresAsync_v2)                                        \
  M(cudaWaitExternalSemaphoresAsync_v2_ptsz)                                   \
  /* From 12.8. */                                                             \
  M(cudaKernelSetAttributeForDevice)                                           \
  /* From 13.2. */                                                             \
  M(cudaFuncGetParamCount)                                                     \
  M(cudaGraphNodeGetParams)                                                    \
  M(cudaLaunchHostFunc_v2)                                                     \
  M(cudaLaunchHostFunc_v2_ptsz)

// NOLINTBEGIN(readability-identifier-naming)
struct cudaLaunchParams {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  cudaStream_t stream;
};

extern "C" {
decltype(cudaGraphAddNode) cudaGraphAddNode_v2;
decltype(cudaWaitExternalSemaphoresAsync) cudaWaitExternalSemaphoresAsync_v2;
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *Launches,
                                                   unsigned Count,
                                                   unsigned Flags);
cudaError_t cudaFuncGetParamCount(const void *Kernel, size_t *Count);
cudaError_t cudaGraphNodeGetParams(cudaGraphNode_t Node,
                                   cudaGraphNodeParams *Params);
cudaError_t cudaLaunchHostFunc_v2(cudaStream_t Stream, cudaHostFn_t Function,
                                  void *Data, unsigned SyncMode);
}
// NOLINTEND(readability-identifier-naming)

namespace jitspec {

/// Before 13.0, cudaGraphAddNode has no edge data, and so its parameters come
/// one place earlier. All its arguments travel in registers, so the wrappers
/// pass on either form.
inline bool addNodeTakesEdgeData(int Version) { return Version >= 13000; }

/// Before 13.0, what cudaFuncSetAttribute has set wins over what
/// cudaKernelSetAttributeForDevice sets. From then on, the later call wins.
inline bool functionAttributeWins(int Version) { return Version < 13000; }

/// Before 13.0, a static cudart ignores what is registered once a context
/// exists.
inline bool staticTakesLateModules(int Version) { return Version >= 13000; }

/// From 13.2, a node may say that its kernel is a cudaKernel_t. Earlier, these
/// bytes are zero, which lets cudart tell the kind by itself.
inline void forgetKindOfHandle(cudaGraphNodeParams &Node) {
  constexpr size_t Offset = 64;
  constexpr int KernelHandle = 2;
  char *Kind = reinterpret_cast<char *>(&Node.kernel) + Offset;
  if (!std::memcmp(Kind, &KernelHandle, sizeof KernelHandle))
    std::memset(Kind, 0, sizeof KernelHandle);
}

} // namespace jitspec

#endif
