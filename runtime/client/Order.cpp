#include "Order.h"
#include "Services.h"
#include "Versions.h"
#include "WorkerMessages.h"
#include "WorkerProcess.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace jitspec {

static constexpr unsigned MaxWorkers = 32;

bool Order::isCongested(const Services &Support) {
  // The program's own threads need processors too.
  static const unsigned Half =
      std::max(hardware_concurrency().compute_thread_count() / 2, 2U);
  unsigned Limit = Support.Config.MaxCompiles;
  return Support.RunningWorkers >= std::min(Limit ? Limit : Half, MaxWorkers);
}

static StringRef subject(const CompileRequest &R) {
  if (R.What == Unit::Body)
    return "<body>";
  return R.What == Unit::Kernel ? StringRef(R.Kernel) : "<home module>";
}

void Order::log(size_t Index, bool Compiled) const {
  const Log &Messages = Support.Messages;
  if (!Messages.wantsInfo())
    return;
  const CompileRequest &R = Requests[Index];
  const Outcome &O = Outcomes[Index];
  std::string Line = demangle(subject(R)) + " for " + R.GPU.str();
  if (R.Recipe)
    Line += " with recipe " + R.Recipe->str();
  if (Compiled)
    Line += " in " + std::to_string(O.Code->CompileMicroseconds / 1000) + " ms";
  Messages.info((Compiled ? "compiled " : "cache hit ") + Line + " (" + O.Key +
                ")");
}

void Order::receive(StringRef Replies, const std::string &Failure) {
  for (size_t Index : Misses) {
    Outcome &O = Outcomes[Index];
    Expected<WorkerReply> Reply = readReply(Replies);
    if (!Reply) {
      std::string Unreadable = toString(Reply.takeError());
      O.Failure = Failure.empty() ? Unreadable : Failure;
      continue;
    }
    for (const std::string &Warning : Reply->Warnings)
      Support.Messages.warn(Warning);
    O.Failure = std::move(Reply->Failure);
    if (!O.Failure.empty())
      continue;
    O.Code = std::move(Reply->Code);
    log(Index, Reply->From == Origin::Compiled);
  }
  Done.store(true, std::memory_order_release);
  Finish.set_value();
}

void Order::waitWhilePatient() const {
  std::chrono::duration<double, std::micro> Left(Support.patience());
  if (std::isinf(Left.count()))
    Finished.wait();
  else
    Finished.wait_for(Left);
}

void Order::lookUp(KeyInputs Inputs, Outcome &Result) const {
  Result.Key = Inputs.key();
  Result.Code = Support.Store.find(Result.Key);
  // A program that may not compile would stop running after an upgrade.
  // Variants are left out: nothing depends on them, and a later compiler may
  // know better.
  if (!Support.Config.NoCompile || !Inputs.Request.isGeneric())
    return;
  for (StringRef Build : ReleasedBuilds) {
    Inputs.Build = Build;
    if (!Result.Code && (Result.Code = Support.Store.find(Inputs.key())))
      Result.Key = Inputs.key();
  }
}

void Order::lookUpAll(const BitcodeImage &Image) {
  for (auto [Index, Request, O] : enumerate(Requests, Outcomes)) {
    Trace::Span Lookup(Support.Timeline, "look up", subject(Request));
    Expected<KeyInputs> Inputs =
        KernelHash.empty() ? KeyInputs::of(Image, Request)
                           : KeyInputs::of(Image.module(), Request, KernelHash);
    if (!Inputs) {
      O.Failure = toString(Inputs.takeError());
      continue;
    }
    lookUp(std::move(*Inputs), O);
    if (O.Code)
      log(Index, /*Compiled=*/false);
    else
      Misses.push_back(Index);
  }
  const Settings &Config = Support.Config;
  if (Misses.empty() || (Config.NoCompile && Config.Remote.empty())) {
    --Support.RunningWorkers;
    receive("", NotCached);
  }
}

void Order::start(const BitcodeImage &Image, bool Background) {
  WorkerJob Job{{}, Background, Image.payload()};
  for (size_t Index : Misses)
    Job.Requests.push_back(Requests[Index]);
  auto Compiling = std::make_shared<Trace::Span>(Support.Timeline, "compile",
                                                 subject(Job.Requests.front()));
  Support.Books.addWorkers(Background);
  startWorker(
      Support.Config, Support.Start, writeJob(Job), Misses.size(),
      [Self = shared_from_this(), Background,
       Compiling = std::move(Compiling)](const WorkerOutput &Output) mutable {
        Compiling.reset();
        Self->Support.Books.addWorkers(-Background);
        --Self->Support.RunningWorkers;
        Self->receive(Output.Replies, Output.Failure);
      });
}

std::shared_ptr<Order> Order::place(Services &S, const BitcodeImage &Image,
                                    std::vector<CompileRequest> Requests,
                                    Hurry How, std::string KernelHash) {
  auto Self = std::make_shared<Order>(S, std::move(Requests));
  Self->KernelHash = std::move(KernelHash);
  ++S.RunningWorkers;
  if (How != Hurry::None)
    Self->lookUpAll(Image);
  if (Self->isDone())
    return Self;
  if (How == Hurry::Awaited)
    Self->start(Image, /*Background=*/false);
  else
    S.Chores.post([Self, &Image, How] {
      if (How == Hurry::None)
        Self->lookUpAll(Image);
      if (!Self->isDone())
        Self->start(Image, /*Background=*/true);
    });
  return Self;
}

} // namespace jitspec
