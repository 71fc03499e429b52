#include "Trace.h"
#include "FileIO.h"
#include "Json.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Threading.h"
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

using namespace llvm;

namespace jitspec {

static constexpr size_t MaxEvents = 100'000;

static nvtxRangeId_t startRange(const Twine &Text) {
  // Left to attach a profiler at its first call, NVTX lets other threads call
  // that profiler before it is ready.
  static std::once_flag Attached;
  std::call_once(Attached, nvtxInitialize, nullptr);
  return nvtxRangeStartA(Text.str().c_str());
}

Trace::Span::Span(Trace &Owner, StringRef Action, StringRef Subject)
    : Owner(Owner), Action(Action), Subject(Subject),
      Range(startRange("jitspec " + Action + " " + Subject)),
      Thread(get_threadid()), Start(std::chrono::steady_clock::now()) {}

Trace::Span::~Span() {
  nvtxRangeEnd(Range);
  if (Owner.File.empty())
    return;
  using Microseconds = std::chrono::duration<double, std::micro>;
  json::Object Event{
      {"name", encode(Action.str() + " " + demangle(Subject))},
      {"cat", Action.str()},
      {"ph", "X"},
      {"pid", getpid()},
      {"tid", Thread},
      {"ts", Microseconds(Start.time_since_epoch()).count()},
      {"dur", Microseconds(std::chrono::steady_clock::now() - Start).count()}};
  std::lock_guard Lock(Owner.Mutex);
  if (Owner.Events.size() < MaxEvents)
    Owner.Events.push_back(std::move(Event));
}

Error Trace::write() {
  if (File.empty())
    return Error::success();
  std::string Path = File;
  if (size_t At = Path.find("%p"); At != std::string::npos)
    Path.replace(At, 2, std::to_string(getpid()));
  std::lock_guard Lock(Mutex);
  return writeWholeFile(
      Path,
      printJson(json::Object{{"traceEvents", json::Array(Events)}}) + "\n");
}

} // namespace jitspec
