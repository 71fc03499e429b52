// Stream order, capture, and what makes a launch invalid.

#include "Machine.h"
#include <cstring>

namespace fake {

CUstreamCaptureMode &captureMode() {
  static thread_local CUstreamCaptureMode Mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  return Mode;
}

CUresult Capture::invalidate(CUresult Error) {
  trace("FAULT a capture was invalidated");
  Invalidated = true;
  return Error;
}

CUresult checkUnsafeCall() {
  if (captureMode() == CU_STREAM_CAPTURE_MODE_RELAXED || contextError())
    return CUDA_SUCCESS;
  for (Stream *S : currentContext()->Streams) {
    auto &C = S->Capturing;
    if (!C || C->Mode == CU_STREAM_CAPTURE_MODE_RELAXED)
      continue;
    if (C->Thread == std::this_thread::get_id() ||
        (C->Mode == CU_STREAM_CAPTURE_MODE_GLOBAL && captureMode() == C->Mode))
      return C->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
  return CUDA_SUCCESS;
}

bool Stream::isLegacy() const { return this == Owner->Streams.front(); }

Microseconds Stream::nextStart() const {
  Microseconds Time = std::max(machine().Now, BusyUntil);
  for (const Stream *Other : Owner->Streams)
    if (Blocking && Other->Blocking && (isLegacy() || Other->isLegacy()))
      Time = std::max(Time, Other->BusyUntil);
  return Time;
}

CUresult Stream::checkImplicitCapture(bool Invalidate) const {
  constexpr CUresult Error = CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  for (Stream *Other : Owner->Streams)
    if (isLegacy() && Other->Blocking && Other->Capturing)
      return Invalidate ? Other->Capturing->invalidate(Error) : Error;
  return CUDA_SUCCESS;
}

void Launch::readArgs(void **Pointers) {
  Args.clear();
  for (size_t Size : Kernel->Params)
    Args.emplace_back(static_cast<const char *>(*Pointers++), Size);
}

static bool isValid(const Launch &Work) {
  auto &Set = Work.Kernel->Attributes;
  auto Limit = Set.find(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  size_t Threads = size_t(Work.Block[0]) * Work.Block[1] * Work.Block[2];
  return Threads && Threads <= 1024 && Work.Grid[0] && Work.Grid[1] &&
         Work.Grid[2] &&
         int(Work.Shared) <=
             (Limit == Set.end() ? DefaultSharedLimit : Limit->second);
}

// Arguments of four bytes are shown as integers, and others not at all.
static std::string describe(const Launch &Work) {
  std::string Text = plainName(Work.Kernel->Name) + "(";
  for (const std::string &Arg : Work.Args) {
    int Value;
    if (Arg.size() != sizeof Value)
      continue;
    std::memcpy(&Value, Arg.data(), sizeof Value);
    Text += (Text.back() == '(' ? "" : ",") + std::to_string(Value);
  }
  return Text + ")@" + Work.Kernel->Parent->Label +
         " grid=" + std::to_string(Work.Grid[0]) +
         " block=" + std::to_string(Work.Block[0]) +
         (Work.Shared ? " shared=" + std::to_string(Work.Shared) : "");
}

static CUresult capture(Capture &C, Node New) {
  if (C.Invalidated)
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  std::vector<Node *> &Nodes = C.Result->Nodes;
  Nodes.push_back(new Node(New));
  if (Nodes.size() > 1)
    Nodes.back()->runAfter(*Nodes[Nodes.size() - 2]);
  return CUDA_SUCCESS;
}

CUresult Stream::launch(const Launch &Work, bool Early) {
  if (!Work.Kernel->Parent->usable("kernel"))
    return CUDA_ERROR_INVALID_HANDLE;
  Owner->load(*Work.Kernel);
  if (!isValid(Work))
    return CUDA_ERROR_INVALID_VALUE;
  if (Work.Block[0] * ownRegisters() > 64 << 10)
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  if (CUresult Error = checkImplicitCapture())
    return Error;
  std::string Line = describe(Work) + (Early ? " early" : "");
  trace((Capturing ? "capture " : "launch ") + Line);
  if (Capturing)
    return capture(*Capturing, {Work});
  Owner->Faulted |= durationOf(Line) < 0;
  BusyUntil = nextStart() + durationOf(Line);
  return CUDA_SUCCESS;
}

CUresult Stream::record(Event &Marker) {
  if (!Marker.usable("event"))
    return CUDA_ERROR_INVALID_HANDLE;
  if (CUresult Error = checkImplicitCapture())
    return Error;
  trace(Capturing ? "FAULT an event was recorded during capture" : "record");
  Marker.Time = nextStart();
  return CUDA_SUCCESS;
}

void Node::runAfter(Node &Other) {
  Dependencies.push_back(&Other);
  Other.Dependents.push_back(this);
}

Graph *Graph::clone() const {
  auto *Copy = new Graph;
  std::map<Node *, Node *> Copies;
  for (Node *Original : Nodes) {
    Copy->Nodes.push_back(Copies[Original] = new Node(*Original));
    Copies[Original]->Original = Original;
  }
  for (Node *N : Copy->Nodes)
    for (auto *Neighbours : {&N->Dependencies, &N->Dependents})
      for (Node *&Neighbour : *Neighbours)
        Neighbour = Copies[Neighbour];
  return Copy;
}

} // namespace fake
