// The hooks that a row of Hooks.def describes in full.

#include "Roots.h"
#include "Translate.h"

using namespace jitspec;

#define TRANSLATING(Name, Arity, Index, Translation)                           \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    A##Index = Translation;                                                    \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#define HOOK(Name, Arity)
#define KERNEL_USE(Name, Arity, Index)                                         \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    TranslatedKernel Target = translateKernel(C.Runtime, A##Index);            \
    A##Index = Target.Kernel;                                                  \
    return C.Real(JITSPEC_ARGS(Arity));                                        \
  }
#define SYMBOL_READ(Name, Arity, Index)                                        \
  TRANSLATING(Name, Arity, Index, translateSymbol(C.Runtime, A##Index).Symbol)
#define SYMBOL_ESCAPE(Name, Arity, Index)                                      \
  TRANSLATING(Name, Arity, Index, translateEscapingSymbol(C.Runtime, A##Index))
#define STREAM_WORK(Name, Arity, Index)                                        \
  JITSPEC_HOOK(Name, JITSPEC_PARAMS(Name, Arity)) {                            \
    ThreadState::View *V = enterContext(C.Runtime);                            \
    if (!V)                                                                    \
      return C.Real(JITSPEC_ARGS(Arity));                                      \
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
