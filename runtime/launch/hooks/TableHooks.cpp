// The hooks that a row of Hooks.def describes in full.

#include "Roots.h"
#include "Translate.h"

using namespace jitspec;

#define HOOK(Name, Arity)
#define KERNEL_USE(Name, Arity, Index)                                         \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    TranslatedKernel Target = translateKernel(C.Runtime, A##Index);            \
    A##Index = Target.Kernel;                                                  \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#define SYMBOL_USE(Name, Arity, Index)                                         \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    A##Index = translateSymbol(C.Runtime, A##Index);                           \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#define STREAM_WORK(Name, Arity, Index)                                        \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    ThreadState::View *V = enterContext(C.Runtime);                            \
    if (!V)                                                                    \
      return C.Real(JITSPEC_ARGS(Arity));                                      \
    if (std::is_same_v<decltype(A0), cudaKernel_t>)                            \
      V->context().Beside.noteSpinner();                                       \
    else                                                                       \
      V->context().Beside.noteHostWork();                                      \
    CurrentStream Stream(resolveStream(A##Index, C.PerThread));                \
    LoadGate::Work Busy(V->context().Gate, V->stream(Stream.Handle), Stream);  \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#define GRAPH_EDIT(Name, Arity)                                                \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    roots().Graphs.stop(A0);                                                   \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#include "Hooks.def"
