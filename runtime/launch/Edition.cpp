#include "Edition.h"
#include "Context.h"
#include "Errors.h"
#include "Home.h"
#include "Process.h"
#include "Services.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace jitspec {

Expected<std::shared_ptr<Edition>>
Edition::load(const Base &From, CompileRequest Request, CompiledCode Code) {
  Trace::Span Loading(services().Timeline, "load", From.Kernel.Name);
  Expected<std::vector<uint64_t>> Addresses = From.Origin.addresses(
      From.Origin.bitcode()->module().variableNames(), From.Original.Function);
  if (!Addresses)
    return Addresses.takeError();

  auto E = std::make_shared<Edition>(From);
  if (Error Problem =
          From.Origin.makeStandIn(std::move(Code), From.Kernel.Name, *Addresses)
              .moveInto(E->Code))
    return Problem;
  E->Handle = E->Code->find(From.Kernel.Name);
  if (!E->Own.load(From.Runtime, E->Handle, From.Where.Multiprocessors))
    return makeError("the driver cannot load the compiled kernel");
  if (From.Origin.sassFits() && services().Config.Mode == Policy::Mismatch)
    return E;

  // What the manifest proved of the kernel need not hold of the new code.
  From.Origin.constants().loseAll();
  KernelInfo Kernel = From.Kernel;
  Kernel.Mergeable = false;
  Kernel.Touched = {};
  E->Tuning = std::make_shared<Specializer>(
      Specializer::Subject{From.Where, From.Origin, std::move(Kernel), E->Own,
                           std::move(Request), std::move(*Addresses)});
  return E;
}

const void *Edition::generic() {
  if (uint32_t Wanted = From.Original.Epoch; CopiedEpoch != Wanted) {
    From.Original.copyTo(Own);
    Own.CacheConfig = From.Original.CacheConfig.load();
    Own.Epoch = Wanted;
    CopiedEpoch = Wanted;
  }
  return Handle;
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
    process().Modules.addAlias(Handle, From.Stub, /*IsStandIn=*/true);
}

bool Edition::tryUnload() {
  std::lock_guard Lock(Mutex);
  if (Pinned || !From.Where.Streams.hasFinished(Work))
    return false;
  unload(/*FreeCode=*/true);
  return true;
}

void Edition::unload(bool FreeCode) {
  if (Tuning)
    Tuning->unload(FreeCode);
  // Else a graph may run it yet; and later its cudart may be gone.
  if (FreeCode)
    Code.reset();
  else
    BuryPointer(std::move(Code));
}

void Edition::finish(bool InContext) {
  std::lock_guard Lock(Mutex);
  if (Tuning)
    Tuning->finish(std::exchange(Launches, 0), InContext);
}

} // namespace jitspec
