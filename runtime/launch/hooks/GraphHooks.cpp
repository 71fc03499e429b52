// The calls that put a kernel into a graph, read it back, or run the graph. A
// graph itself only ever holds generic kernels.

#include "ForeignCode.h"
#include "PyTorch.h"
#include "Roots.h"
#include "Translate.h"

using namespace jitspec;

template <class NodeParams>
static void translateNode(const Cudart &Runtime, NodeParams &P) {
  KernelInstance *Kernel = findKernel(Runtime, P.func);
  if (!Kernel)
    return;
  Launch L{toExtent(P.gridDim), toExtent(P.blockDim), P.kernelParams,
           P.sharedMemBytes};
  L.InGraph = true;
  P.func = const_cast<void *>(pinKernel(*Kernel, L.Args ? &L : nullptr));
}

/// Calls \p Real with a copy of \p Params whose kernel is translated.
template <class Fn>
static cudaError_t withKernel(const Cudart &Runtime,
                              const cudaKernelNodeParams *Params, Fn Real) {
  if (!Params)
    return Real(Params);
  cudaKernelNodeParams Copy = *Params;
  translateNode(Runtime, Copy);
  return Real(&Copy);
}

template <class Fn>
static cudaError_t withKernel(const Cudart &Runtime,
                              cudaGraphNodeParams *Params, Fn Real) {
  if (!Params || Params->type != cudaGraphNodeTypeKernel)
    return Real(Params);
  cudaGraphNodeParams Copy = *Params;
  translateNode(Runtime, Copy.kernel);
  if (Copy.kernel.func != Params->kernel.func)
    forgetKindOfHandle(Copy);
  return Real(&Copy);
}

JITSPEC_HOOK(cudaGraphAddKernelNode,
             JITSPEC_PARAMS(cudaGraphAddKernelNode, 5)) {
  return withKernel(C.Runtime, A4,
                    [&](auto *P) { return C.Real(JITSPEC_ARGS(4), P); });
}

JITSPEC_HOOK(cudaGraphAddNode_v2, JITSPEC_PARAMS(cudaGraphAddNode_v2, 6)) {
  return withKernel(C.Runtime, A5,
                    [&](auto *P) { return C.Real(JITSPEC_ARGS(5), P); });
}

JITSPEC_HOOK(cudaGraphAddNode, JITSPEC_PARAMS(cudaGraphAddNode, 6)) {
  if (addNodeTakesEdgeData(C.Runtime.version()))
    return jitspec_hook_cudaGraphAddNode_v2(C, JITSPEC_ARGS(6));
  return withKernel(
      C.Runtime, reinterpret_cast<cudaGraphNodeParams *>(A4), [&](auto *P) {
        return C.Real(JITSPEC_ARGS(4), reinterpret_cast<size_t>(P), nullptr);
      });
}

JITSPEC_HOOK(cudaGraphKernelNodeSetParams, cudaGraphNode_t Node,
             const cudaKernelNodeParams *Params) {
  return withKernel(C.Runtime, Params,
                    [&](auto *P) { return C.Real(Node, P); });
}

JITSPEC_HOOK(cudaGraphNodeSetParams, cudaGraphNode_t Node,
             cudaGraphNodeParams *Params) {
  return withKernel(C.Runtime, Params,
                    [&](auto *P) { return C.Real(Node, P); });
}

JITSPEC_HOOK(cudaGraphKernelNodeGetParams, cudaGraphNode_t Node,
             cudaKernelNodeParams *Params) {
  cudaError_t Result = C.Real(Node, Params);
  if (Result == cudaSuccess)
    Params->func =
        const_cast<void *>(roots().State.Modules.original(Params->func));
  return Result;
}

JITSPEC_HOOK(cudaGraphNodeGetParams, cudaGraphNode_t Node,
             cudaGraphNodeParams *Params) {
  cudaError_t Result = C.Real(Node, Params);
  if (Result == cudaSuccess && Params->type == cudaGraphNodeTypeKernel)
    Params->kernel.func =
        const_cast<void *>(roots().State.Modules.original(Params->kernel.func));
  return Result;
}

JITSPEC_HOOK(cudaGraphExecKernelNodeSetParams, cudaGraphExec_t Exec,
             cudaGraphNode_t Node, const cudaKernelNodeParams *Params) {
  roots().Graphs.stop(Exec);
  return withKernel(C.Runtime, Params,
                    [&](auto *P) { return C.Real(Exec, Node, P); });
}

JITSPEC_HOOK(cudaGraphExecNodeSetParams, cudaGraphExec_t Exec,
             cudaGraphNode_t Node, cudaGraphNodeParams *Params) {
  roots().Graphs.stop(Exec);
  return withKernel(C.Runtime, Params,
                    [&](auto *P) { return C.Real(Exec, Node, P); });
}

JITSPEC_HOOK(cudaGraphExecMemcpyNodeSetParamsFromSymbol,
             JITSPEC_PARAMS(cudaGraphExecMemcpyNodeSetParamsFromSymbol, 7)) {
  roots().Graphs.stop(A0);
  A3 = translateSymbol(C.Runtime, A3);
  return C.Real(JITSPEC_ARGS(7));
}

JITSPEC_HOOK(cudaGraphExecMemcpyNodeSetParamsToSymbol,
             JITSPEC_PARAMS(cudaGraphExecMemcpyNodeSetParamsToSymbol, 7)) {
  roots().Graphs.stop(A0);
  A2 = translateSymbol(C.Runtime, A2);
  return C.Real(JITSPEC_ARGS(7));
}

static void startTuningGraph(const Cudart &Runtime, CUgraphExec Exec,
                             CUgraph Graph, uint64_t Flags) {
  roots().Graphs.forget(Exec); // An earlier one may have had this handle.
  if (ThreadState::View *V = enterContext(Runtime))
    roots().Graphs.start(V->context(), Exec, Graph, Flags,
                         isPyTorchInstantiating()
                             ? foreignCodeMayEditPyTorchGraphs
                             : foreignCodeMayEditGraphs);
}

JITSPEC_HOOK(cudaGraphInstantiate, cudaGraphExec_t *Exec, cudaGraph_t Graph,
             unsigned long long Flags) {
  cudaError_t Result = C.Real(Exec, Graph, Flags);
  if (Result == cudaSuccess)
    startTuningGraph(C.Runtime, *Exec, Graph, Flags);
  return Result;
}

JITSPEC_HOOK(cudaGraphInstantiateWithFlags, cudaGraphExec_t *Exec,
             cudaGraph_t Graph, unsigned long long Flags) {
  return jitspec_hook_cudaGraphInstantiate(C, Exec, Graph, Flags);
}

JITSPEC_HOOK(cudaGraphInstantiateWithParams, cudaGraphExec_t *Exec,
             cudaGraph_t Graph, cudaGraphInstantiateParams *Params) {
  cudaError_t Result = C.Real(Exec, Graph, Params);
  if (Result == cudaSuccess)
    startTuningGraph(C.Runtime, *Exec, Graph, Params->flags);
  return Result;
}

JITSPEC_HOOK(cudaGraphExecDestroy, cudaGraphExec_t Exec) {
  cudaError_t Result = cudaSuccess;
  roots().Graphs.forget(Exec,
                        [&] { return (Result = C.Real(Exec)) == cudaSuccess; });
  return Result;
}

JITSPEC_HOOK(cudaGraphLaunch, cudaGraphExec_t Exec, cudaStream_t Handle) {
  Shortcuts *Direct = ThreadState::shortcuts(roots().State);
  if (Direct && Direct->take({.Handle = Exec}))
    return C.Real(Exec, Handle);
  ThreadState::View *V = enterContext(C.Runtime);
  if (!V)
    return C.Real(Exec, Handle);
  CurrentStream Stream(resolveStream(Handle, C.PerThread));
  StreamRecord &Record = V->stream(Stream.Handle);
  V->context().brake(Record, Stream);
  if (roots().Graphs.launch(V->context(), Exec, Record, Stream, Direct))
    return cudaSuccess;
  LoadGate::Work Busy(V->context().Gate, Record, Stream);
  return C.Real(Exec, Handle);
}
