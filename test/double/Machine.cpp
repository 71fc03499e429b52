#include "Machine.h"
#include <atomic>
#include <cstring>
#include <mutex>
#include <sstream>
#include <utility>

namespace fake {

static std::recursive_mutex Lock;
static std::atomic<bool> IsNoOp;
// The quick model, so that a no-op call adds little to what is measured.
[[gnu::tls_model("initial-exec")]] static thread_local long Calls, Depth;

Call::Call() : NoOp(IsNoOp.load(std::memory_order_relaxed)) {
  Calls += !Depth++;
  if (NoOp)
    return;
  Lock.lock();
  machine().Now += 0.25;
}

Call::~Call() {
  --Depth;
  if (!NoOp)
    Lock.unlock();
}

extern "C" void doubleBecomeNoOp() { IsNoOp = true; }
extern "C" long doubleCallsOfThread() { return Calls; }

static std::istringstream setting(const char *Name, const char *Default) {
  const char *Value = std::getenv(Name);
  return std::istringstream(Value ? Value : Default);
}

Machine &machine() {
  static Machine *Instance = [] {
    auto *New = new Machine;
    auto Archs = setting("DOUBLE_GPUS", "90");
    for (unsigned SM; Archs >> SM; New->Archs.push_back(SM))
      New->Primaries.push_back({int(New->Archs.size())});
    return New;
  }();
  return *Instance;
}

Context *&currentContext() {
  static thread_local Context *Current;
  return Current;
}

CUresult contextError() {
  if (!machine().Initialized)
    return CUDA_ERROR_NOT_INITIALIZED;
  if (!currentContext())
    return CUDA_ERROR_INVALID_CONTEXT;
  if (currentContext()->Id && currentContext()->Faulted)
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  return currentContext()->Id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

void trace(const std::string &Line) {
  static const bool Quiet = std::getenv("DOUBLE_QUIET");
  if (!Quiet || Line.starts_with("FAULT"))
    std::fprintf(stderr, "double: %s\n", Line.c_str());
}

Resource::Resource() : Owner(currentContext()), OwnerId(Owner->Id) {}

bool Resource::usable(const char *What, bool InAnyContext) const {
  if (Destroyed || Owner->Id != OwnerId)
    trace(std::string("FAULT use of a dead ") + What);
  else if (!InAnyContext && Owner != currentContext())
    trace(std::string("FAULT use of another context's ") + What);
  else
    return true;
  return false;
}

void Context::create() {
  Faulted = false;
  static uint64_t LastId;
  *this = {Device, ++LastId};
  Context *Before = std::exchange(currentContext(), this);
  createStream(true);
  currentContext() = Before;
  trace("context " + std::to_string(Id) + " on sm_" +
        std::to_string(machine().Archs[Device]));
}

Stream *Context::createStream(bool Blocking) {
  Streams.push_back(new Stream);
  Streams.back()->Blocking = Blocking;
  return Streams.back();
}

Stream *Context::stream(CUstream Handle) {
  if (!Handle || Handle == CU_STREAM_LEGACY)
    return Streams.front();
  if (Handle == CU_STREAM_PER_THREAD) {
    Stream *&Own = PerThread[std::this_thread::get_id()];
    return Own ? Own : Own = createStream(true);
  }
  auto *Result = reinterpret_cast<Stream *>(Handle);
  return Result->usable("stream", true) ? Result : nullptr;
}

Microseconds Context::idleAt() const {
  Microseconds Time = machine().Now;
  for (const Stream *S : Streams)
    Time = std::max(Time, S->BusyUntil);
  return Time;
}

// Loading waits for every running kernel. A real driver sometimes loads a kernel
// of a loaded module without waiting, but nothing may count on that.
static void traceLoad(const Context &C, const std::string &What) {
  trace("load " + What + (C.idleAt() > machine().Now ? " WAITED" : ""));
  machine().waitUntil(C.idleAt());
}

// Says which variables a cubin holds the address of.
static std::string describeBindings(const Context &C, const Code &Image) {
  std::string Text;
  for (const Module *M : C.Modules)
    for (const auto &[Name, Bytes] : M->Variables)
      if (const char *Address = Bytes.data();
          memmem(Image.Bytes.data(), Image.Bytes.size(), &Address, 8))
        Text += " binds " + plainName(Name) + "@" + M->Label;
  return Text;
}

Module *Context::load(Code Image, const std::string &Kind) {
  static unsigned LastNumber;
  auto *New = new Module;
  New->Label = Kind + "#" + std::to_string(++LastNumber);
  std::string Text = New->Label;
  for (auto &[Name, Params] : Image.Kernels)
    New->Functions[Name] = {New, Name, Params};
  for (auto &[Name, Bytes] : Image.Variables)
    Text += " defines " + plainName(Name);
  traceLoad(*this, Text + describeBindings(*this, Image));
  New->Variables = std::move(Image.Variables);
  return Modules.emplace_back(New);
}

void Context::load(Function &Kernel) {
  if (!std::exchange(Kernel.Loaded, true))
    traceLoad(*this, plainName(Kernel.Name) + " of " + Kernel.Parent->Label);
}

// DOUBLE_TIMES holds pairs of a text and microseconds. The first text that is
// part of a launch's line gives its duration.
Microseconds durationOf(const std::string &Line) {
  auto Pairs = setting("DOUBLE_TIMES", "");
  std::string Text;
  for (Microseconds Time; Pairs >> Text >> Time;)
    if (Line.find(Text) != std::string::npos)
      return Time;
  return 1000;
}

} // namespace fake
