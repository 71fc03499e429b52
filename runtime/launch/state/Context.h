// What the runtime knows of one CUDA context. A device reset makes a new one.

#ifndef JITSPEC_LAUNCH_CONTEXT_H
#define JITSPEC_LAUNCH_CONTEXT_H

#include "ForeignCode.h"
#include "KernelInstance.h"

namespace jitspec {

class Context : public std::enable_shared_from_this<Context> {
public:
  /// Describes the current context.
  Context(uint64_t ID, Services &Support, Registry &Modules,
          const EditionSource::Factory &MakeEditions);

  Home &home(Module &M) const { return M.home(GPU, Support); }

  /// Null if \p Handle names no kernel that was registered through the hooks.
  std::shared_ptr<KernelInstance> kernel(const Cudart &Runtime,
                                         const void *Handle);

  /// The kernel whose generic code \p Function is, or null.
  std::shared_ptr<KernelInstance> kernel(CUfunction Function);

  /// Before more work goes to \p Record: lets the Brake hold the host, if
  /// something is awaited and that is safe.
  void brake(StreamRecord &Record, CurrentStream &Stream) {
    if (Polled.need() >= Need::Time && Brake::isDue(Record))
      hold(Record, Stream);
  }
  /// Enclose a call that waits for the GPU. \p Drained: for all of it.
  void beforeWaiting();
  void afterWaiting(bool Drained);
  /// Whether afterWaiting() would do anything.
  bool wantsPoll() const;

  /// Saves what was learned, about the hottest kernels first.
  void finish();
  /// Drops the kernels of a module that is being unloaded.
  void forget(const Module &M);

  /// Only then may its events and code be touched: it may have been destroyed.
  bool isCurrent() const { return currentContextID() == ID; }

  Services &Support;
  Registry &Modules;
  const EditionSource::Factory &MakeEditions;

  const uint64_t ID;
  CUdevice Device = 0;
  CUcontext Handle = nullptr; ///< Used again after a reset.
  Arch GPU;
  std::string DeviceName;
  int Multiprocessors = 0;
  bool LoadsEagerly = false;
  bool AllGPUsAlike = false;
  StreamTracker Streams;
  LoadGate Gate{Streams, findUnseenStreamCalls};
  Neighbours Beside;
  PinnedPool Pinned;
  StopwatchPool Stopwatches;
  PollList Polled;

private:
  void hold(StreamRecord &Record, CurrentStream &Stream);
  std::vector<std::shared_ptr<KernelInstance>> instances();
  void finish(llvm::ArrayRef<std::shared_ptr<KernelInstance>> Some);

  Brake Holder{Streams, steadyNow};
  std::mutex Mutex;
  /// By cudart and stub.
  std::map<std::pair<const void *, const void *>,
           std::shared_ptr<KernelInstance>>
      Kernels;
  /// Dropped kernels whose code a graph or another thread may still run.
  std::vector<std::shared_ptr<KernelInstance>> Orphans;
};

} // namespace jitspec

#endif
