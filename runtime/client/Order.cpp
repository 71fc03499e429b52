#include "Order.h"
#include "Services.h"
#include "Versions.h"
#include "WorkerMessages.h"
#include "WorkerProcess.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

static constexpr unsigned MaxWorkers = 32;

bool Order::isCongested(const Services &Support) {
  return Support.RunningWorkers >= MaxWorkers;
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
  Done.notify_all();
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

std::shared_ptr<Order> Order::place(Services &S, const BitcodeImage &Image,
                                    std::vector<CompileRequest> Requests,
                                    bool Background) {
  auto Self = std::make_shared<Order>(S, std::move(Requests));
  WorkerJob Job{{}, Background, Image.payload()};
  for (auto [Index, Request] : enumerate(Self->Requests)) {
    Trace::Span Lookup(S.Timeline, "look up", subject(Request));
    Outcome &O = Self->Outcomes.emplace_back();
    Expected<KeyInputs> Inputs = KeyInputs::of(Image, Request);
    if (!Inputs) {
      O.Failure = toString(Inputs.takeError());
      continue;
    }
    Self->lookUp(std::move(*Inputs), O);
    if (O.Code) {
      Self->log(Index, /*Compiled=*/false);
    } else {
      Self->Misses.push_back(Index);
      Job.Requests.push_back(Request);
    }
  }

  if (Job.Requests.empty() || (S.Config.NoCompile && S.Config.Remote.empty())) {
    Self->receive("", NotCached);
    return Self;
  }
  ++S.RunningWorkers;
  auto Compiling = std::make_shared<Trace::Span>(S.Timeline, "compile",
                                                 subject(Job.Requests.front()));
  startWorker(S.Config, S.StartFolder, writeJob(Job), Job.Requests.size(),
              [Self, Compiling = std::move(Compiling)](
                  const WorkerOutput &Output) mutable {
                Compiling.reset();
                --Self->Support.RunningWorkers;
                Self->receive(Output.Replies, Output.Failure);
              });
  return Self;
}

} // namespace jitspec
