// The path of a launch: follow a decided route, or else ask the specializer.

#include "Errors.h"
#include "Roots.h"
#include "Sweep.h"
#include "Toll.h"
#include "Translate.h"

using namespace jitspec;

/// A launch that may be timed, or may be the first of a new variant.
template <class Fn>
static cudaError_t launchUndecided(Specializer &Tuning, ThreadState::View &V,
                                   Launch L, CurrentStream &Stream,
                                   Fn LaunchGeneric) {
  using Outcome = Specializer::Outcome;
  StreamRecord &Record = V.stream(L.Stream);
  L.Backlog = ThreadState::backlog(Record);
  L.Unawaited = ThreadState::unawaited();
  L.SinceWait = ThreadState::sinceWait();
  Specializer::Plan P = Tuning.plan(L); // May load, so it precedes the work.
  LoadGate::Work Busy(V.context().Gate, Record, Stream);
  bool Measured = P.Watch && P.Watch->start(L.Stream);
  if (P.Code && P.Code->launch(L)) {
    Measured = Measured && P.Watch->stop(L.Stream);
    Tuning.complete(P, Measured ? Outcome::Ran : Outcome::Failed);
    return cudaSuccess;
  }
  cudaError_t Result = LaunchGeneric();
  Tuning.complete(P,
                  Result == cudaSuccess ? Outcome::Refused : Outcome::Failed);
  return Result;
}

/// Runs a variant if there is one for this launch. \p Tuning may be null.
template <class Fn>
static cudaError_t dispatch(KernelInstance *Kernel, Specializer *Tuning,
                            ThreadState::View &V, const Launch &L,
                            CurrentStream &Stream, Toll Entered,
                            Fn LaunchGeneric) {
  StreamRecord &Record = V.stream(L.Stream);
  V.context().brake(Record, Stream);
  // A variant is never captured: the node could be edited behind its guard.
  std::optional<Variant *> Decided = Tuning ? Tuning->decision(L) : nullptr;
  if (!Decided || *Decided)
    Kernel->original().Loaded.notice();
  if (!Decided && !Stream.isCapturing())
    return launchUndecided(*Tuning, V, L, Stream, LaunchGeneric);
  LoadGate::Work Busy(V.context().Gate, Record, Stream);
  Entered.pay(V.context().Support.Books, Record);
  Variant *Code = Decided.value_or(nullptr);
  if (Code && !Stream.isCapturing() && Code->launch(L))
    return cudaSuccess;
  return LaunchGeneric();
}

/// Null once anything has been replaced.
static Shortcuts *shortcuts() {
  Roots &All = roots();
  return All.Supplied.epoch() || All.Supplied.hasHadPointers()
             ? nullptr
             : ThreadState::shortcuts(All.State);
}

static void openShortcut(const Shortcuts::Key &Key, Context &Where,
                         KernelInstance &Kernel, Specializer &Tuning,
                         const Launch &L) {
  Shortcuts *Direct = shortcuts();
  if (!Direct || !Direct->hasRoom(Key) || !Where.AllGPUsAlike ||
      Where.Beside.mayWaitForHost() || Kernel.editions())
    return;
  if (uint32_t Launches = Tuning.passQuietly(L)) {
    Kernel.addLaunches(Launches);
    Direct->open(Key, Launches,
                 [Kept = Kernel.shared_from_this()](uint64_t Left) {
                   Kept->addLaunches(-Left);
                 });
  }
}

/// \p Call makes the program's own call, with the kernel that it is given.
template <class Fn>
static cudaError_t launch(const Cudart &Runtime, const void *Handle,
                          const Launch &L, Fn Call) {
  auto Real = [&](const void *Kernel) {
    Sweep::noteForward(L);
    return Call(Kernel);
  };
  const Shortcuts::Key Key{&Runtime, Handle, L.Stream == CU_STREAM_LEGACY,
                           uint8_t(llvm::bit_width(L.blocks() * L.threads()))};
  if (Shortcuts *Direct = shortcuts(); Direct && Direct->take(Key))
    return Real(Handle);
  const Toll Entered;
  ThreadState::View *V = enterContext(Runtime);
  if (!V)
    return Real(Handle);
  KernelInstance *Kernel = V->kernel(Runtime, Handle, &L);
  if (!Kernel)
    V->context().Beside.noteSpinner();
  CurrentStream Stream(L.Stream);
  const void *Generic = Kernel ? Kernel->original().Handle : Handle;
  Specializer *Tuning = nullptr;
  std::shared_ptr<EditionSource::Choice> Other;
  if (Kernel && (L.Args || !Kernel->takesArguments())) {
    if (EditionSource *All = Kernel->editions()) {
      Kernel->original().Loaded.notice();
      if (llvm::Error E = All->select(&L, &Stream).moveInto(Other))
        return Real(Kernel->refuse(std::move(E)));
    }
    const Dispatch &Target = Other ? Other->dispatch() : Kernel->original();
    Tuning = Target.specializer();
    Generic = Target.Handle;
  }
  if (Other && Stream.isCapturing())
    Other->pin();
  cudaError_t Result = dispatch(Kernel, Tuning, *V, L, Stream, Entered,
                                [&] { return Real(Generic); });
  if (Result == cudaErrorLaunchOutOfResources && Kernel && !Other)
    Kernel->explainShortage(L);
  if (Other)
    Other->noteLaunch(V->stream(L.Stream));
  else if (Tuning && Tuning->mayBeQuiet() && Generic == Handle)
    openShortcut(Key, V->context(), *Kernel, *Tuning, L);
  return Result;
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
  CUlaunchAttribute Cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
  Cooperative.value.cooperative = 1;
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

/// Each launch is in another context, and a stand-in or an edition is for one.
JITSPEC_HOOK(cudaLaunchCooperativeKernelMultiDevice, cudaLaunchParams *Launches,
             unsigned Count, unsigned Flags) {
  ThreadState::View *V = Launches && Count ? enterContext(C.Runtime) : nullptr;
  if (!V)
    return C.Real(Launches, Count, Flags);
  V->context().Beside.noteSpinner();
  KernelInstance *Kernel = V->kernel(C.Runtime, Launches->func);
  if (!Kernel ||
      translateKernel(C.Runtime, Launches->func).Kernel == Kernel->stub())
    return C.Real(Launches, Count, Flags);
  std::vector Refused(Launches, Launches + Count);
  const void *DeadEnd = Kernel->refuse(
      makeError("a launch on several devices can run only embedded code"));
  for (cudaLaunchParams &Part : Refused)
    Part.func = const_cast<void *>(DeadEnd);
  return C.Real(Refused.data(), Count, Flags);
}

static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute) &&
                  int(cudaLaunchAttributeCooperative) ==
                      CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
              "launch attributes are passed to the driver as they are");

JITSPEC_HOOK(cudaLaunchKernelExC, const cudaLaunchConfig_t *Config,
             const void *Kernel, void **Args) {
  if (!Config || (Config->numAttrs && !Config->attrs))
    return C.Real(Config, Kernel, Args);
  Launch L{
      toExtent(Config->gridDim),
      toExtent(Config->blockDim),
      Args,
      Config->dynamicSmemBytes,
      resolveStream(Config->stream, C.PerThread),
      {reinterpret_cast<CUlaunchAttribute *>(Config->attrs), Config->numAttrs}};
  return launch(C.Runtime, Kernel, L, [&](const void *Generic) {
    return C.Real(Config, Generic, Args);
  });
}
