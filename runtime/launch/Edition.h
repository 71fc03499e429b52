// A kernel compiled with supplied bodies, or with its function pointers turned
// into direct calls. It is a stand-in with variants of its own.

#ifndef JITSPEC_LAUNCH_EDITION_H
#define JITSPEC_LAUNCH_EDITION_H

#include "Specializer.h"
#include "StandIn.h"
#include "StreamTracker.h"

namespace jitspec {

class Edition {
public:
  /// What all editions of a kernel share. It must outlive them.
  struct Base {
    Context &Where;
    Home &Origin;
    const Cudart &Runtime;
    const void *Stub;
    const KernelInfo &Kernel;
    const Prototype &Original;
  };

  /// Waits for every running kernel.
  static llvm::Expected<std::shared_ptr<Edition>>
  load(const Base &From, CompileRequest Request, CompiledCode Code);

  explicit Edition(const Base &From) : From(From) {}

  /// What to give cudart, with the attributes that the program has set.
  const void *generic();
  Specializer *specializer() const { return Tuning.get(); }

  /// The launch that was just made on \p Record's stream runs this code.
  void noteLaunch(StreamRecord &Record);
  /// A graph or a handle refers to it, so it must stay for good.
  void pin();

  /// Unloads it if none of its launches can still be running.
  bool tryUnload();
  void unload(bool FreeCode);
  void finish(bool InContext);

private:
  const Base &From;
  std::unique_ptr<StandIn> Code;
  const void *Handle = nullptr;
  Prototype Own;
  std::atomic<uint32_t> CopiedEpoch = 0;
  std::shared_ptr<Specializer> Tuning;
  std::atomic<bool> Pinned = false;

  std::mutex Mutex;
  StreamTracker::Snapshot Work;
  uint64_t Launches = 0;
};

} // namespace jitspec

#endif
