#include "Order.h"
#include "Services.h"
#include "WorkerMessages.h"
#include "WorkerProcess.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

static constexpr unsigned MaxWorkers = 32;
static std::atomic<unsigned> RunningWorkers = 0;

bool Order::isCongested() { return RunningWorkers >= MaxWorkers; }

static StringRef subject(const CompileRequest &R) {
  if (R.What == Unit::Body)
    return "<body>";
  return R.What == Unit::Kernel ? StringRef(R.Kernel) : "<home module>";
}

void Order::log(size_t Index, bool Compiled) const {
  const Log &Messages = services().Messages;
  if (!Messages.wantsInfo())
    return;
  const CompileRequest &R = Requests[Index];
  const Outcome &O = Outcomes[Index];
  std::string Line = demangle(subject(R)) + " for " + R.GPU.str();
  if (!R.Recipe.empty())
    Line += " with recipe " + R.Recipe;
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
      services().Messages.warn(Warning);
    O.Failure = std::move(Reply->Failure);
    if (!O.Failure.empty())
      continue;
    O.Code = std::move(Reply->Code);
    log(Index, Reply->Origin == "compiled");
  }
  Done.store(true, std::memory_order_release);
  Done.notify_all();
}

std::shared_ptr<Order> Order::place(const BitcodeImage &Image,
                                    std::vector<CompileRequest> Requests,
                                    bool Background) {
  Services &S = services();
  auto Self = std::make_shared<Order>();
  Self->Requests = std::move(Requests);
  WorkerJob Job{{}, Background, Image.payload()};
  for (auto [Index, Request] : enumerate(Self->Requests)) {
    Trace::Span Lookup(S.Timeline, "look up", subject(Request));
    Outcome &O = Self->Outcomes.emplace_back();
    Expected<KeyInputs> Inputs = KeyInputs::of(Image, Request);
    if (!Inputs) {
      O.Failure = toString(Inputs.takeError());
      continue;
    }
    O.Key = Inputs->key();
    O.Code = S.Store.find(O.Key);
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
  ++RunningWorkers;
  auto Compiling = std::make_shared<Trace::Span>(S.Timeline, "compile",
                                                 subject(Job.Requests.front()));
  startWorker(S.Config, writeJob(Job), Job.Requests.size(),
              [Self, Compiling = std::move(Compiling)](
                  const WorkerOutput &Output) mutable {
                Compiling.reset();
                --RunningWorkers;
                Self->receive(Output.Replies, Output.Failure);
              });
  return Self;
}

} // namespace jitspec
