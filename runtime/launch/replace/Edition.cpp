#include "Edition.h"
#include "Context.h"
#include "Errors.h"
#include "Home.h"
#include "Services.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace jitspec {

Edition::Edition(const Base &From, std::unique_ptr<StandIn> Registered)
    : From(From), Code(std::move(Registered)),
      Own(From.Original.Where, From.Original.Runtime,
          Code->find(From.Kernel.Name)) {}

Expected<std::shared_ptr<Edition>>
Edition::load(const Base &From, CompileRequest Request, CompiledCode Code) {
  assert(!Code.Rule.changesLaunch() && "cudart launches it as it is");
  Services &Support = From.Original.Where.Support;
  Trace::Span Loading(Support.Timeline, "load", From.Kernel.Name);
  Expected<std::vector<uint64_t>> Addresses =
      From.Origin.addresses(From.Origin.bitcode()->module().variableNames(),
                            From.Original.Loaded.Function);
  if (!Addresses)
    return Addresses.takeError();
  Expected<std::unique_ptr<StandIn>> Registered =
      From.Origin.makeStandIn(std::move(Code), From.Kernel.Name, *Addresses);
  if (!Registered)
    return Registered.takeError();
  auto E = std::make_shared<Edition>(From, std::move(*Registered));
  if (!E->Own.load())
    return makeError("the driver cannot load the compiled kernel");
  if (From.Origin.sassFits() && Support.Config.Mode == Policy::Mismatch)
    return E;

  // What the manifest proved of the kernel need not hold of the new code.
  KernelInfo Kernel = From.Kernel;
  Kernel.Reversible = Kernel.Mergeable = Kernel.Solitary = false;
  Kernel.Touched = {};
  Kernel.Cells.clear();
  E->Own.specialize(From.Origin, std::move(Kernel), std::move(Request),
                    std::move(*Addresses));
  return E;
}

const Dispatch &Edition::dispatch() {
  const Prototype &Model = From.Original.Loaded;
  if (uint32_t Wanted = Model.Epoch; CopiedEpoch != Wanted) {
    Model.copyTo(Own.Loaded.Function,
                 [&](CUfunction_attribute Name, int Value) {
                   return Own.setAttribute(Name, Value);
                 });
    Own.Loaded.CacheConfig = Model.CacheConfig.load();
    Own.Loaded.Epoch = Wanted;
    CopiedEpoch = Wanted;
  }
  return Own;
}

void Edition::noteLaunch(StreamRecord &Record) {
  std::lock_guard Lock(Mutex);
  ++Launches;
  erase_if(Work, [&](auto &Part) {
    return Part.first.get() == &Record || Part.first->Finished >= Part.second;
  });
  Work.emplace_back(Record.shared_from_this(), Record.Queued);
}

void Edition::pin() {
  if (!Pinned.exchange(true))
    Own.Where.Modules.addAlias(Own.Handle, From.Stub, /*IsStandIn=*/true);
}

bool Edition::tryUnload() {
  std::lock_guard Lock(Mutex);
  if (Pinned || !Own.Where.Streams.hasFinished(Work))
    return false;
  unload(/*FreeCode=*/true);
  return true;
}

void Edition::unload(bool FreeCode) {
  Own.unload(FreeCode);
  // Else a graph may run it yet; and later its cudart may be gone.
  if (FreeCode)
    Code.reset();
  else
    BuryPointer(std::move(Code));
}

void Edition::finish(bool InContext) {
  std::lock_guard Lock(Mutex);
  Own.finish(std::exchange(Launches, 0), InContext);
}

} // namespace jitspec
