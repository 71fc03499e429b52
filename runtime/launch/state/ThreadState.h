// Each thread's own copy of what it has looked up, so that a steady launch
// takes no lock and writes to no shared memory.

#ifndef JITSPEC_LAUNCH_THREADSTATE_H
#define JITSPEC_LAUNCH_THREADSTATE_H

#include "Context.h"
#include "Shortcuts.h"

namespace jitspec {

class Process;

class ThreadState {
public:
  /// A thread's view of one context.
  class View {
  public:
    View(std::shared_ptr<Context> Shared, WaitFilter &Waits)
        : Shared(std::move(Shared)), Waits(Waits) {}
    ~View() { flush(); }

    Context &context() const { return *Shared; }

    /// The prepared instance, or null if \p Handle is not a kernel of ours.
    /// \p L is the launch that it is wanted for, if any.
    KernelInstance *kernel(const Cudart &Runtime, const void *Handle,
                           const Launch *L = nullptr);
    /// For a call that puts work on \p Stream.
    StreamRecord &stream(CUstream Stream) {
      if (!LastStream ||
          LastStream->Stream.load(std::memory_order_relaxed) != Stream)
        turnTo(Stream);
      Waits.noteWork(*LastStream, Stream);
      return *LastStream;
    }

    /// The record of \p Stream if no other thread has one, and else null. A
    /// null stream stands for all, and has a record if there is only one.
    StreamRecord *soleRecord(CUstream Stream);

    /// Hands the launch counts to the kernels.
    void flush();

  private:
    struct Use {
      std::shared_ptr<KernelInstance> Kernel;
      uint32_t Launches = 0;
      bool Reported = false;
    };
    void turnTo(CUstream Stream);

    std::shared_ptr<Context> Shared;
    WaitFilter &Waits;
    llvm::DenseMap<std::pair<const void *, const void *>, Use> Kernels;
    llvm::DenseMap<CUstream, std::shared_ptr<StreamRecord>> Streams;
    StreamRecord *LastStream = nullptr;
    size_t PurgeAt = 64;
  };

  /// The view of the current context, valid until the thread's next hook. Null
  /// if the call should go straight to cudart: the policy is off, or there is
  /// no context to be had.
  static View *enter(Process &State, Services &Support, const Cudart &Runtime);

  /// The view of the current context if this thread has one, and else null.
  static View *current(Process &State);

  /// The calling thread's, or null if they are out of date.
  static Shortcuts *shortcuts(Process &State);

  /// How many calls may be queued before the next that goes to \p Record.
  static uint64_t backlog(const StreamRecord &Record);
  /// See Launch::Unawaited.
  static uint64_t unawaited();
  /// See Launch::SinceWait.
  static uint64_t sinceWait();

  /// The thread is about to wait for \p Stream, or for all if it is null.
  /// Returns whether that could show anything new. Cheaper than current(), and
  /// wrong only if this thread has turned to another context.
  static bool beginWait(CUstream Stream);

  /// Hands the calling thread's launch counts to the kernels.
  static void flush();

private:
  static ThreadState &get();

  /// What a shortcut and its wait need lies in one line of the cache.
  alignas(64) uint64_t Generation = 0;
  Shortcuts Direct;
  std::vector<std::unique_ptr<View>> Views;
};

} // namespace jitspec

#endif
