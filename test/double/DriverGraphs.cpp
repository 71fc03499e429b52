// The driver's calls about graphs of kernels and event records. An instantiated
// graph is a clone, whose nodes run one after the other.

#include "Entry.h"
#include <set>

using namespace fake;

template <class Handle>
static CUresult giveAll(const std::vector<Node *> &Nodes, Handle *Out,
                        size_t *Count) {
  for (size_t I = 0; Out && I < std::min(*Count, Nodes.size()); ++I)
    give(&Out[I], Nodes[I]);
  *Count = Nodes.size();
  return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph G, CUgraphNode *Out, size_t *Count) {
  return giveAll(as<Graph>(G).Nodes, Out, Count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode N, CUgraphNode *Out,
                                    CUgraphEdgeData *, size_t *Count) {
  return giveAll(as<Node>(N).Dependencies, Out, Count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode N, CUgraphNode *Out,
                                      CUgraphEdgeData *, size_t *Count) {
  return giveAll(as<Node>(N).Dependents, Out, Count);
}

CUresult cuGraphAddDependencies(CUgraph, const CUgraphNode *From,
                                const CUgraphNode *To,
                                const CUgraphEdgeData *Edges, size_t Count) {
  for (size_t I = 0; I < Count; ++I) {
    as<Node>(To[I]).runAfter(as<Node>(From[I]));
    as<Node>(To[I]).StartsEarly =
        Edges && Edges[I].type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphRemoveDependencies(CUgraph, const CUgraphNode *From,
                                   const CUgraphNode *To,
                                   const CUgraphEdgeData *, size_t Count) {
  for (size_t I = 0; I < Count; ++I) {
    std::erase(as<Node>(To[I]).Dependencies, &as<Node>(From[I]));
    std::erase(as<Node>(From[I]).Dependents, &as<Node>(To[I]));
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphAddEventRecordNode(CUgraphNode *Out, CUgraph G,
                                   const CUgraphNode *After, size_t Count,
                                   CUevent Marker) {
  give(Out, as<Graph>(G).Nodes.emplace_back(new Node{{}, &as<Event>(Marker)}));
  for (size_t I = 0; I < Count; ++I)
    cuGraphAddDependencies(G, &After[I], Out, nullptr, 1);
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode N, CUgraphNodeType *Type) {
  *Type = as<Node>(N).Recorded ? CU_GRAPH_NODE_TYPE_EVENT_RECORD
                               : CU_GRAPH_NODE_TYPE_KERNEL;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID,
                                       CUkernelNodeAttrValue *Value) {
  *Value = {};
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode N, CUDA_KERNEL_NODE_PARAMS *P) {
  Launch &K = as<Node>(N).Kernel;
  std::vector<void *> &Pointers = as<Node>(N).ArgPointers;
  Pointers.clear();
  for (std::string &Arg : K.Args)
    Pointers.push_back(Arg.data());
  *P = {nullptr,    K.Grid[0],  K.Grid[1], K.Grid[2],      K.Block[0],
        K.Block[1], K.Block[2], K.Shared,  Pointers.data()};
  return give(&P->func, K.Kernel);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode N,
                                    const CUDA_KERNEL_NODE_PARAMS *P) {
  Launch New{&as<Function>(P->func),
             {P->gridDimX, P->gridDimY, P->gridDimZ},
             {P->blockDimX, P->blockDimY, P->blockDimZ},
             P->sharedMemBytes};
  New.readArgs(P->kernelParams);
  as<Node>(N).Kernel = New;
  return cuFuncLoad(P->func);
}

CUresult cuGraphClone(CUgraph *Out, CUgraph G) {
  return give(Out, as<Graph>(G).clone());
}

CUresult cuGraphNodeFindInClone(CUgraphNode *Out, CUgraphNode N, CUgraph G) {
  for (Node *Copy : as<Graph>(G).Nodes)
    if (Copy->Original == &as<Node>(N))
      return give(Out, Copy);
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphDestroy(CUgraph) { return CUDA_SUCCESS; }
CUresult cuGraphExecDestroy(CUgraphExec) { return CUDA_SUCCESS; }

CUresult cuGraphInstantiateWithFlags(CUgraphExec *Out, CUgraph G,
                                     unsigned long long) {
  return give(Out, as<Graph>(G).clone());
}

static CUresult findInExec(CUgraphNode &N, CUgraphExec Exec) {
  return cuGraphNodeFindInClone(&N, N, reinterpret_cast<CUgraph>(Exec));
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec Exec, CUgraphNode N,
                                        const CUDA_KERNEL_NODE_PARAMS *P) {
  TRY(findInExec(N, Exec));
  return cuGraphKernelNodeSetParams(N, P);
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec Exec, CUgraphNode N,
                                            CUevent Marker) {
  TRY(findInExec(N, Exec));
  return give(&as<Node>(N).Recorded, Marker);
}

CUresult cuGraphExecUpdate(CUgraphExec Exec, CUgraph G,
                           CUgraphExecUpdateResultInfo *Info) {
  std::vector<Node *> &Old = as<Graph>(Exec).Nodes, &New = as<Graph>(G).Nodes;
  *Info = {};
  if (Old.size() != New.size())
    return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
  for (size_t I = 0; I < Old.size(); ++I) {
    Old[I]->Kernel = New[I]->Kernel;
    Old[I]->Recorded = New[I]->Recorded;
  }
  return CUDA_SUCCESS;
}

static CUresult run(Node *N, Stream &S, std::set<Node *> &Done) {
  if (!Done.insert(N).second)
    return CUDA_SUCCESS;
  for (Node *Dependency : N->Dependencies)
    TRY(run(Dependency, S, Done));
  return N->Recorded ? S.record(*N->Recorded)
                     : S.launch(N->Kernel, N->StartsEarly);
}

CUresult cuGraphLaunch(CUgraphExec Exec, CUstream Handle) {
  ON_STREAM(Handle);
  std::set<Node *> Done;
  for (Node *N : as<Graph>(Exec).Nodes)
    TRY(run(N, *S, Done));
  return CUDA_SUCCESS;
}
