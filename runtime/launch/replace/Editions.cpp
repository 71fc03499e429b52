#include "Editions.h"
#include "Context.h"
#include "Errors.h"
#include "Home.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

static constexpr size_t MaxSlots = 32;
static constexpr unsigned LaunchesBeforeDirectCalls = 16;

bool Editions::mayApply() const {
  return !From.Kernel.CalledPointers.empty() || Supplied.hasHadPointers() ||
         (!From.Kernel.Replaceables.empty() && Supplied.epoch());
}

Error Editions::checkStrayTokens(const Launch &L) const {
  for (auto [Index, F] : enumerate(From.Kernel.Fields))
    if (F.Size == 8 && Supplied.isToken(L.read(F)) &&
        !is_contained(From.Kernel.CalledPointers, Index))
      return makeError(
          "argument " + Twine(F.Param) +
          " holds a run-time function pointer, but the kernel stores it, "
          "does more than call it, or is tied to its module");
  return Error::success();
}

/// Retires the editions that a replacement or a release has outdated.
void Editions::refresh() {
  uint64_t Now = Supplied.epoch();
  if (std::exchange(Epoch, Now) == Now)
    return;
  std::vector<Replacements::Code> Bodies =
      Supplied.activeIn(From.Origin.bitcode()->module());
  if (From.Kernel.CalledPointers.empty() &&
      none_of(Bodies, [&](const Replacements::Code &C) {
        return is_contained(From.Kernel.Replaceables, C->Given.Replaces);
      }))
    Bodies.clear();
  bool Replaced = std::exchange(Active, Bodies) != Bodies;
  std::erase_if(Slots, [&](const auto &Entry) {
    bool Outdated =
        Replaced || any_of(Entry.first, [&](uint64_t Value) {
          return Supplied.isToken(Value) && !Supplied.pointee(Value);
        });
    if (Outdated)
      Retired.push_back(Entry.second);
    return Outdated;
  });
}

/// Unloading waits for the GPU, so this is done only along with a load.
void Editions::evict() {
  std::unique_lock Lock(Mutex);
  while (Slots.size() > MaxSlots) {
    auto Oldest = min_element(Slots, [](auto &A, auto &B) {
      return A.second->LastUse < B.second->LastUse;
    });
    Retired.push_back(std::move(Oldest->second));
    Slots.erase(Oldest);
  }
  std::vector<std::shared_ptr<Slot>> Candidates = std::exchange(Retired, {});
  Lock.unlock();
  // With no other owner left, no thread can launch it again.
  erase_if(Candidates, [](const std::shared_ptr<Slot> &S) {
    if (S.use_count() > 1)
      return false;
    std::lock_guard Unshared(S->Mutex);
    return !S->Loaded || (S->Loaded.use_count() == 1 && S->Loaded->tryUnload());
  });
  Lock.lock();
  append_range(Retired, Candidates);
}

/// Copies on a stream of its own, so as to wait for no kernel and break no
/// capture.
static std::vector<uint64_t> readDevice(CUdeviceptr Address, size_t Count) {
  const Driver &D = driver();
  std::vector<uint64_t> Words(Count);
  CUstream Stream = nullptr;
  if (D.StreamCreate(&Stream, CU_STREAM_NON_BLOCKING))
    return {};
  if (D.MemcpyDtoHAsync(Words.data(), Address, Count * 8, Stream) ||
      D.StreamSynchronize(Stream))
    Words.clear();
  D.StreamDestroy(Stream);
  return Words;
}

Expected<Callee> Editions::resolve(const Field &F, uint64_t Value) {
  Callee Result{F.Param, F.Offset};
  const BitcodeImage &Image = *From.Origin.bitcode();
  if (!Value)
    return Result;
  if (Supplied.isToken(Value)) {
    Replacements::Code Code = Supplied.pointee(Value);
    if (!Code)
      return makeError("the function in argument " + Twine(F.Param) +
                       " has been released");
    if (Error E = Code->compiledFor(Image, Where.GPU).moveInto(Result.Supplied))
      return E;
    return Result;
  }
  ArrayRef<std::string> Names = Image.module().Functions;
  std::call_once(ReadFunctions, [&] {
    if (auto Table = expectedToOptional(From.Origin.addresses(
            FunctionTable.str(), From.Original.Loaded.Function)))
      OwnFunctions = readDevice(Table->front(), Names.size());
  });
  const auto Found = find(OwnFunctions, Value);
  if (Found == OwnFunctions.end())
    return makeError("argument " + Twine(F.Param) +
                     " points to no function of the kernel's module");
  Result.Function = Names[Found - OwnFunctions.begin()];
  return Result;
}

Error Editions::order(Slot &S, ArrayRef<Replacements::Code> Bodies,
                      const Launch *L, bool Background) {
  CompileRequest Request{Unit::Kernel, From.Kernel.Name, Where.GPU};
  for (const Replacements::Code &Code : Bodies)
    if (Error E = Code->compiledFor(*From.Origin.bitcode(), Request.GPU)
                      .moveInto(Request.Bodies.emplace_back()))
      return E;
  for (uint32_t Index : From.Kernel.CalledPointers) {
    const Field &F = From.Kernel.Fields[Index];
    if (Error E =
            resolve(F, L->read(F)).moveInto(Request.Callees.emplace_back()))
      return E;
  }
  S.Ordered =
      Order::place(Where.Support, *From.Origin.bitcode(), {std::move(Request)},
                   Background ? Order::Hurry::None : Order::Hurry::Awaited);
  return Error::success();
}

Error Editions::loadInto(Slot &S) {
  std::shared_ptr<Order> Placed = std::move(S.Ordered);
  Order::Outcome &Result = Placed->wait().front();
  if (!Result.Code)
    return makeError(Result.Failure);
  evict();
  return Edition::load(From, Placed->request(0), std::move(*Result.Code))
      .moveInto(S.Loaded);
}

Expected<std::shared_ptr<Edition>>
Editions::required(Slot &S, ArrayRef<Replacements::Code> Bodies,
                   const Launch *L) {
  std::lock_guard Lock(S.Mutex);
  if (S.Loaded)
    return S.Loaded;
  if (!From.Kernel.Hazards.empty() && From.Kernel.CalledPointers.empty())
    return makeError(
        "it reaches a replaced function, but is tied to its module");
  RelaxedCapture Relaxed;
  // The cause may pass, as when the worker was killed, but a program that goes
  // on launching must not spend all its time on a cause that does not.
  if (auto Start = std::chrono::steady_clock::now(); Start >= S.NextTry) {
    S.Failure = toString(order(S, Bodies, L, /*Background=*/false));
    if (S.Failure.empty())
      S.Failure = toString(loadInto(S));
    auto End = std::chrono::steady_clock::now();
    S.NextTry =
        End + std::clamp<std::chrono::nanoseconds>((End - Start) * 10, 1s, 60s);
  }
  if (!S.Failure.empty())
    return makeError(S.Failure);
  if (Specializer *Tuning = S.Loaded->dispatch().specializer())
    Tuning->preload(L);
  return S.Loaded;
}

std::shared_ptr<Edition> Editions::optional(Slot &S, const Launch &L,
                                            CUstream Stream) {
  bool Waits = Where.Support.waits();
  std::unique_lock Lock(S.Mutex, std::try_to_lock);
  if (!Lock)
    return nullptr;
  if (S.Loaded || !S.Failure.empty() ||
      (++S.Launches < LaunchesBeforeDirectCalls && !Waits))
    return S.Loaded;

  RelaxedCapture Relaxed;
  if (!S.Ordered)
    S.Failure = toString(order(S, {}, &L, !Waits));
  if (S.Ordered && Waits)
    S.Ordered->waitWhilePatient();
  // This load goes through cudart, so a failure must be taken off its record.
  if (S.Ordered && S.Ordered->isDone() &&
      !From.Original.Runtime.PeekAtLastError())
    Where.Gate.whileIdle(Stream, [&] {
      S.Failure = toString(loadInto(S));
      From.Original.Runtime.GetLastError();
    });
  if (!S.Failure.empty())
    Where.Support.Messages.info("declined " + demangle(From.Kernel.Name) +
                                ": " + S.Failure);
  return S.Loaded;
}

Expected<std::shared_ptr<EditionSource::Choice>>
Editions::select(const Launch *L, CurrentStream *Stream) {
  ArrayRef<uint32_t> Called = From.Kernel.CalledPointers;
  if (L)
    if (Error E = checkStrayTokens(*L))
      return E;
  if (Called.empty() && (From.Kernel.Replaceables.empty() || !Supplied.epoch()))
    return nullptr;

  std::unique_lock Lock(Mutex);
  refresh();
  if (!L && !Called.empty()) {
    if (Active.empty())
      return nullptr;
    return makeError("it calls through pointers, so it can use replaced "
                     "functions only where its arguments are given");
  }
  Key K;
  for (const Replacements::Code &Code : Active)
    K.push_back(Code->ID);
  bool Required = !K.empty();
  for (uint32_t Index : Called) {
    K.push_back(L->read(From.Kernel.Fields[Index]));
    Required |= Supplied.isToken(K.back());
  }
  Policy Mode = Where.Support.Config.Mode;
  bool Specializes = Mode != Policy::Frozen &&
                     (!From.Origin.sassFits() || Mode != Policy::Mismatch);
  if (!Required &&
      (K.empty() || !Specializes || !Stream || Stream->isCapturing() ||
       (Slots.size() >= MaxSlots && !Slots.contains(K))))
    return nullptr;
  std::shared_ptr<Slot> &Entry = Slots[K];
  if (!Entry)
    Entry = std::make_shared<Slot>();
  Entry->LastUse = ++Clock;
  std::shared_ptr<Slot> S = Entry;
  SmallVector<Replacements::Code, 4> Bodies(Active.begin(), Active.end());
  Lock.unlock();
  if (Required)
    return required(*S, Bodies, L);
  return optional(*S, *L, Stream->Handle);
}

std::vector<std::shared_ptr<Editions::Slot>> Editions::allSlots() {
  std::lock_guard Lock(Mutex);
  std::vector<std::shared_ptr<Slot>> All = Retired;
  append_range(All, make_second_range(Slots));
  return All;
}

void Editions::finish(bool InContext) {
  for (const std::shared_ptr<Slot> &S : allSlots())
    if (std::unique_lock Lock(S->Mutex, std::try_to_lock); Lock && S->Loaded)
      S->Loaded->finish(InContext);
}

void Editions::unload(bool FreeCode) {
  for (const std::shared_ptr<Slot> &S : allSlots())
    if (std::lock_guard Lock(S->Mutex); S->Loaded)
      S->Loaded->unload(FreeCode);
}

} // namespace jitspec
