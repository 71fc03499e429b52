// The path of a launch: follow a decided route, or else ask the specializer.

#include "ThreadState.h"

using namespace jitspec;

/// A launch that may be timed, or may be the first of a new variant.
template <class Fn>
static cudaError_t launchUndecided(Specializer &Tuning, ThreadState::View &V,
                                   const Launch &L, CurrentStream &Stream,
                                   Fn LaunchGeneric) {
  using Outcome = Specializer::Outcome;
  Specializer::Plan P = Tuning.plan(L); // May load, so it precedes the work.
  StreamTracker::Work Busy(V.context().Streams, V.stream(L.Stream), Stream);
  bool Measured =
      P.Watch && driver().EventRecord(P.Watch->Start, L.Stream) == CUDA_SUCCESS;
  if (P.Code && P.Code->launch(L)) {
    Measured = Measured &&
               driver().EventRecord(P.Watch->Stop, L.Stream) == CUDA_SUCCESS;
    Tuning.complete(P, Measured ? Outcome::Ran : Outcome::Failed);
    return cudaSuccess;
  }
  cudaError_t Result = LaunchGeneric();
  Tuning.complete(P,
                  Result == cudaSuccess ? Outcome::Refused : Outcome::Failed);
  return Result;
}

/// \p Real makes the program's own call, with the kernel that it is given.
template <class Fn>
static cudaError_t launch(const Cudart &Runtime, const void *Handle,
                          const Launch &L, Fn Real) {
  ThreadState::View *V = ThreadState::enter(Runtime);
  if (!V)
    return Real(Handle);
  KernelInstance *Kernel = V->kernel(Runtime, Handle, &L);
  Specializer *Tuning = Kernel ? Kernel->specializer() : nullptr;
  auto LaunchGeneric = [&] {
    return Real(Kernel ? Kernel->generic(Handle) : Handle);
  };

  // A variant is never captured: the node could be edited behind its guard.
  CurrentStream Stream(L.Stream);
  Variant *Code = nullptr;
  if (Tuning && (L.Args || !Kernel->takesArguments())) {
    std::optional<Variant *> Decided = Tuning->decision(L);
    if (!Decided && !Stream.isCapturing())
      return launchUndecided(*Tuning, *V, L, Stream, LaunchGeneric);
    Code = Decided.value_or(nullptr);
  }
  StreamTracker::Work Busy(V->context().Streams, V->stream(L.Stream), Stream);
  if (Code && !Stream.isCapturing() && Code->launch(L))
    return cudaSuccess;
  return LaunchGeneric();
}

JITSPEC_HOOK(cudaLaunchKernel, const void *Kernel, dim3 Grid, dim3 Block,
             void **Args, size_t Shared, cudaStream_t Stream) {
  Launch L{toExtent(Grid), toExtent(Block), Args, Shared,
           resolveStream(Stream, C.PerThread)};
  return launch(C.Runtime, Kernel, L, [&](const void *Generic) {
    return C.Real(Generic, Grid, Block, Args, Shared, Stream);
  });
}

JITSPEC_HOOK(cudaLaunchCooperativeKernel, const void *Kernel, dim3 Grid,
             dim3 Block, void **Args, size_t Shared, cudaStream_t Stream) {
  cudaLaunchAttribute Cooperative{cudaLaunchAttributeCooperative};
  Cooperative.val.cooperative = 1;
  Launch L{toExtent(Grid),
           toExtent(Block),
           Args,
           Shared,
           resolveStream(Stream, C.PerThread),
           Cooperative};
  return launch(C.Runtime, Kernel, L, [&](const void *Generic) {
    return C.Real(Generic, Grid, Block, Args, Shared, Stream);
  });
}

JITSPEC_HOOK(cudaLaunchKernelExC, const cudaLaunchConfig_t *Config,
             const void *Kernel, void **Args) {
  if (!Config || (Config->numAttrs && !Config->attrs))
    return C.Real(Config, Kernel, Args);
  Launch L{toExtent(Config->gridDim),
           toExtent(Config->blockDim),
           Args,
           Config->dynamicSmemBytes,
           resolveStream(Config->stream, C.PerThread),
           {Config->attrs, Config->numAttrs}};
  return launch(C.Runtime, Kernel, L, [&](const void *Generic) {
    return C.Real(Config, Generic, Args);
  });
}
