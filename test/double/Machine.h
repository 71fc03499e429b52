// The machine behind the imitations of libcuda and libcudart.
//
// It runs no device code. A kernel takes a scripted time on a virtual clock,
// which only calls advance, so tests neither sleep nor depend on the host's
// load. What is loaded and launched goes to stderr, and what would be a bug on
// a real GPU is a line with FAULT in it. docs/testing.md lists the settings.
//
// Nothing is ever freed, so that the use of a dead object can be reported.

#ifndef JITSPEC_TEST_DOUBLE_MACHINE_H
#define JITSPEC_TEST_DOUBLE_MACHINE_H

#include "Code.h"
#include <cuda.h>
#include <set>
#include <thread>

namespace fake {

using Microseconds = double;

struct Context;

/// Dies when it is destroyed, or when its context is.
struct Resource {
  Context *Owner;
  uint64_t OwnerId;
  bool Destroyed = false;

  Resource();
  /// Reports a fault if this is dead, or not of the current context.
  bool usable(const char *What, bool InAnyContext = false) const;
};

struct Module;

/// Of dynamic shared memory, for a kernel that has not asked for more.
constexpr int DefaultSharedLimit = 48 << 10;

struct Function {
  Module *Parent;
  std::string Name;
  std::vector<size_t> Params;
  bool Loaded = false;
  /// What launches go by, and what cudart has set and reports. They differ once
  /// cuFuncSetAttribute has overridden a value.
  std::map<CUfunction_attribute, int> Attributes, CudartAttributes;
  std::set<CUfunction_attribute> Overridden;
  const void *HostStub = nullptr;
};

struct Module : Resource {
  /// Such as embedded-sass#1, registered#2 or loaded#3.
  std::string Label;
  std::map<std::string, Function> Functions;
  std::map<std::string, std::string> Variables;
};

struct Launch {
  Function *Kernel;
  unsigned Grid[3], Block[3], Shared;
  std::vector<std::string> Args;

  void readArgs(void **Pointers);
};

struct Event : Resource {
  Microseconds Time = -1;
};

struct Node {
  Launch Kernel{}; ///< Unless it records an event.
  Event *Recorded = nullptr;
  std::vector<Node *> Dependencies, Dependents;
  Node *Original = nullptr; ///< What it is a copy of.
  std::vector<void *> ArgPointers;
  bool StartsEarly = false; ///< Its edge is programmatic.

  void runAfter(Node &Other);
};

struct Graph {
  std::vector<Node *> Nodes;
  Graph *clone() const;
};

struct Capture {
  Graph *Result;
  CUstreamCaptureMode Mode;
  std::thread::id Thread;
  bool Invalidated = false;

  CUresult invalidate(CUresult Error);
};

struct Stream : Resource {
  bool Blocking = true;
  Microseconds BusyUntil = 0;
  std::optional<Capture> Capturing;

  bool isLegacy() const;
  /// When work that is queued now can start.
  Microseconds nextStart() const;
  /// Fails where the legacy stream would wait for one that is capturing.
  CUresult checkImplicitCapture(bool Invalidate = true) const;
  CUresult launch(const Launch &Work, bool Early = false);
  CUresult record(Event &Marker);
};

/// A primary context keeps its address when reset, but gets a new Id.
struct Context {
  int Device;
  uint64_t Id = 0; ///< Zero when destroyed.
  bool Faulted = false;
  std::vector<Stream *> Streams; ///< The legacy stream is the first.
  std::map<std::thread::id, Stream *> PerThread;
  std::vector<Module *> Modules;

  void create();
  Stream *createStream(bool Blocking);
  /// Null if the handle is unusable.
  Stream *stream(CUstream Handle);
  Microseconds idleAt() const;
  Module *load(Code Image, const std::string &Kind);
  void load(Function &Kernel);
};

struct Machine {
  std::vector<unsigned> Archs;
  std::vector<Context> Primaries;
  bool Initialized = false;
  Microseconds Now = 0;
  std::map<uintptr_t, size_t> Allocations;

  void waitUntil(Microseconds Time) { Now = std::max(Now, Time); }
};

Machine &machine();
Context *&currentContext();
/// Why the current context cannot be used, if so.
CUresult contextError();
CUstreamCaptureMode &captureMode();
/// For calls that a capture forbids even on other streams.
CUresult checkUnsafeCall();

void trace(const std::string &Line);
Microseconds durationOf(const std::string &Line);

/// Held by every entry point: locks the machine, counts and takes a little time.
struct Call {
  Call();
  ~Call();
  /// Whether the double has become a no-op, for measuring its callers.
  bool NoOp;
};

} // namespace fake

#endif
