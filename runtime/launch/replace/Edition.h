// A kernel compiled with supplied bodies, or with its function pointers turned
// into direct calls. It is registered with cudart as a stand-in is, and has
// variants of its own.

#ifndef JITSPEC_LAUNCH_EDITION_H
#define JITSPEC_LAUNCH_EDITION_H

#include "EditionSource.h"
#include "StandIn.h"

namespace jitspec {

class Edition : public EditionSource::Choice {
public:
  using Base = EditionSource::Base;

  /// Waits for every running kernel.
  static llvm::Expected<std::shared_ptr<Edition>>
  load(const Base &From, CompileRequest Request, CompiledCode Code);

  Edition(const Base &From, std::unique_ptr<StandIn> Code);

  const Dispatch &dispatch() override;
  void noteLaunch(StreamRecord &Record) override;
  void pin() override;

  /// Unloads it if none of its launches can still be running.
  bool tryUnload();
  void unload(bool FreeCode);
  void finish(bool InContext);

private:
  const Base &From;
  std::unique_ptr<StandIn> Code;
  Dispatch Own;
  std::atomic<uint32_t> CopiedEpoch = 0;
  std::atomic<bool> Pinned = false;

  std::mutex Mutex;
  StreamTracker::Snapshot Work;
  uint64_t Launches = 0;
};

} // namespace jitspec

#endif
