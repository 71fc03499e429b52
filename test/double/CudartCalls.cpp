// The calls of cudart that the tests' programs and the runtime make.

#include "Cudart.h"
#include <utility>

using namespace fake;

static thread_local cudaError_t LastError;
static thread_local int Device;
static thread_local cudaLaunchConfig_t Pushed;

CUresult fake::enterContext() {
  TRY(cuInit(0));
  if (!currentContext())
    currentContext() = &machine().Primaries[Device];
  if (!currentContext()->Id)
    currentContext()->create();
  return CUDA_SUCCESS;
}

/// Runs \p Body in a context, and keeps its failure as the last error.
template <class Fn> static cudaError_t call(Fn Body) {
  Call Entered;
  if (Entered.NoOp && currentContext())
    return cudaSuccess;
  CUresult Result = enterContext();
  if (!Result)
    Result = Body();
  if (Result && Result != CUDA_ERROR_NOT_READY)
    LastError = cudaError_t(Result);
  return cudaError_t(Result);
}

#define FORWARD(...) return call([&] { return __VA_ARGS__; })

template <class Fn> static cudaError_t withKernel(const void *Stub, Fn Body) {
  return call([&] {
    CUfunction Kernel;
    TRY(findKernel(Kernel, Stub));
    return Body(Kernel);
  });
}

template <class Fn>
static cudaError_t withVariable(const void *Shadow, size_t End, Fn Body) {
  return call([&] {
    CUdeviceptr Address;
    size_t Size;
    TRY(findVariable(Address, Size, Shadow));
    return End > Size ? CUDA_ERROR_INVALID_VALUE : Body(Address, Size);
  });
}

static CUdeviceptr address(const void *Pointer) {
  return reinterpret_cast<CUdeviceptr>(Pointer);
}

cudaError_t cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return LastError; }

cudaError_t cudaRuntimeGetVersion(int *Out) {
  *Out = MODELLED_VERSION;
  return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t Error) {
  static thread_local char Text[16];
  std::snprintf(Text, sizeof Text, "error %d", Error);
  return Text;
}
const char *cudaGetErrorString(cudaError_t Error) {
  return cudaGetErrorName(Error);
}

cudaError_t cudaSetDevice(int New) {
  if (size_t(New) >= machine().Archs.size())
    return LastError = cudaErrorInvalidDevice;
  Device = New;
  currentContext() = nullptr;
  FORWARD(CUDA_SUCCESS);
}

cudaError_t cudaDeviceReset() {
  Call Entered;
  machine().Primaries[Device].Id = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() { FORWARD(cuCtxSynchronize()); }

cudaError_t cudaMalloc(void **Out, size_t Size) {
  FORWARD(cuMemAlloc(reinterpret_cast<CUdeviceptr *>(Out), Size));
}
cudaError_t cudaFree(void *Pointer) {
  FORWARD(Pointer ? cuCtxSynchronize() : checkUnsafeCall());
}
cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind) {
  FORWARD(cuMemcpy(address(To), address(From), Size));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Out, unsigned Flags) {
  FORWARD(cuStreamCreate(Out, Flags));
}
cudaError_t cudaStreamDestroy(cudaStream_t S) { FORWARD(cuStreamDestroy(S)); }
cudaError_t cudaStreamQuery(cudaStream_t S) { FORWARD(cuStreamQuery(S)); }
cudaError_t cudaStreamSynchronize(cudaStream_t S) {
  FORWARD(cuStreamSynchronize(S));
}
cudaError_t cudaStreamBeginCapture(cudaStream_t S, cudaStreamCaptureMode Mode) {
  FORWARD(cuStreamBeginCapture(S, CUstreamCaptureMode(Mode)));
}
cudaError_t cudaStreamEndCapture(cudaStream_t S, cudaGraph_t *Out) {
  FORWARD(cuStreamEndCapture(S, Out));
}

extern "C" unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block,
                                                size_t Shared, cudaStream_t S) {
  Pushed = {Grid, Block, Shared, S};
  return 0;
}
extern "C" unsigned __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                               size_t *Shared,
                                               cudaStream_t *S) {
  *Grid = Pushed.gridDim, *Block = Pushed.blockDim;
  *Shared = Pushed.dynamicSmemBytes, *S = Pushed.stream;
  return 0;
}

cudaError_t cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block,
                             void **Args, size_t Shared, cudaStream_t S) {
  return withKernel(Stub, [&](CUfunction Kernel) {
    return cuLaunchKernel(Kernel, Grid.x, Grid.y, Grid.z, Block.x, Block.y,
                          Block.z, Shared, S, Args, nullptr);
  });
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *C, const void *Stub,
                                void **Args) {
  return cudaLaunchKernel(Stub, C->gridDim, C->blockDim, Args,
                          C->dynamicSmemBytes, C->stream);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *Out, const void *Stub) {
  return withKernel(Stub, [&](CUfunction Kernel) { return give(Out, Kernel); });
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Out, const void *Stub) {
  return withKernel(Stub, [&](CUfunction Kernel) {
    *Out = {};
    auto Set = as<Function>(Kernel).CudartAttributes;
    Out->maxDynamicSharedSizeBytes =
        Set.try_emplace(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                        DefaultSharedLimit)
            .first->second;
    return cuFuncLoad(Kernel);
  });
}
static CUresult setAttribute(CUfunction Kernel, cudaFuncAttribute Attribute,
                             int Value) {
  TRY(cuFuncLoad(Kernel));
  auto Name = CUfunction_attribute(Attribute);
  as<Function>(Kernel).CudartAttributes[Name] = Value;
  if (!as<Function>(Kernel).Overridden.count(Name))
    as<Function>(Kernel).Attributes[Name] = Value;
  return CUDA_SUCCESS;
}
cudaError_t cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Attribute,
                                 int Value) {
  return withKernel(Stub, [&](CUfunction Kernel) {
    return setAttribute(Kernel, Attribute, Value);
  });
}
// The handle serves the next call only, and only on the current device.
cudaError_t cudaGetKernel(cudaKernel_t *Out, const void *Stub) {
  return withKernel(Stub, [&](CUfunction Kernel) {
    return give(Out, reinterpret_cast<cudaKernel_t>(Kernel));
  });
}
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t Kernel,
                                            cudaFuncAttribute Attribute,
                                            int Value, int) {
  FORWARD(setAttribute(reinterpret_cast<CUfunction>(Kernel), Attribute, Value));
}

cudaError_t cudaGetSymbolAddress(void **Out, const void *Shadow) {
  return withVariable(Shadow, 0, [&](CUdeviceptr Address, size_t) {
    return give(Out, reinterpret_cast<void *>(Address));
  });
}
cudaError_t cudaMemcpyToSymbol(const void *Shadow, const void *From,
                               size_t Size, size_t Offset, cudaMemcpyKind) {
  return withVariable(Shadow, Offset + Size, [&](CUdeviceptr Address, size_t) {
    return cuMemcpy(Address + Offset, address(From), Size);
  });
}
cudaError_t cudaMemcpyFromSymbol(void *To, const void *Shadow, size_t Size,
                                 size_t Offset, cudaMemcpyKind) {
  return withVariable(Shadow, Offset + Size, [&](CUdeviceptr Address, size_t) {
    return cuMemcpyDtoHAsync(To, Address + Offset, Size, nullptr);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t G, cudaGraphNode_t *Out,
                              size_t *Count) {
  FORWARD(cuGraphGetNodes(G, Out, Count));
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Out, cudaGraph_t G,
                                 unsigned long long Flags) {
  FORWARD(cuGraphInstantiateWithFlags(Out, G, Flags));
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t S) {
  FORWARD(cuGraphLaunch(Exec, S));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t N,
                                         cudaKernelNodeParams *Out) {
  return call([&] {
    CUDA_KERNEL_NODE_PARAMS P;
    TRY(cuGraphKernelNodeGetParams(N, &P));
    const void *Stub = as<Function>(P.func).HostStub;
    *Out = {const_cast<void *>(Stub ? Stub : P.func),
            {P.gridDimX, P.gridDimY, P.gridDimZ},
            {P.blockDimX, P.blockDimY, P.blockDimZ},
            P.sharedMemBytes,
            P.kernelParams};
    return CUDA_SUCCESS;
  });
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec,
                                             cudaGraphNode_t N,
                                             const cudaKernelNodeParams *In) {
  return withKernel(In->func, [&](CUfunction Kernel) {
    CUDA_KERNEL_NODE_PARAMS P = {
        Kernel,         In->gridDim.x,      In->gridDim.y,
        In->gridDim.z,  In->blockDim.x,     In->blockDim.y,
        In->blockDim.z, In->sharedMemBytes, In->kernelParams};
    return cuGraphExecKernelNodeSetParams(Exec, N, &P);
  });
}
