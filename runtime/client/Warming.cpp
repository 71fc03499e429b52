#include "Warming.h"
#include "Errors.h"
#include "llvm/Support/Threading.h"
#include <mutex>
#include <thread>

using namespace llvm;

namespace jitspec {
namespace {

/// Hands out compiles in batches of one image, since each job has to copy and
/// read its whole image. Batches shrink towards the end, to keep all busy.
class Warmer {
public:
  Warmer(const Client &Tools, const WarmPlan &Plan, unsigned Jobs,
         WarmProgress Progress)
      : Tools(Tools), Jobs(Jobs), Progress(Progress) {
    for (const PlannedCompile &Compile : reverse(Plan.Compiles))
      if (!Compile.Cached)
        Pending.push_back(&Compile);
  }

  void work();

  size_t Failures = 0;

private:
  const Client &Tools;
  size_t Jobs;
  WarmProgress Progress;
  std::mutex Mutex;
  std::vector<const PlannedCompile *> Pending;
};

} // namespace

void Warmer::work() {
  std::unique_lock Lock(Mutex);
  while (!Pending.empty()) {
    size_t Size = std::clamp<size_t>(Pending.size() / (4 * Jobs), 1, 64);
    std::vector<const PlannedCompile *> Batch;
    WorkerJob Job{.Image = Pending.back()->Image};
    for (; Batch.size() < Size &&
           Pending.back()->Image.data() == Job.Image.data();
         Pending.pop_back()) {
      Batch.push_back(Pending.back());
      Job.Requests.push_back(Pending.back()->Request);
    }

    Lock.unlock();
    auto Replies = Tools.run(Task::Warm, writeJob(Job), Batch.size());
    Lock.lock();
    for (auto [Compile, Reply] : zip(Batch, Replies)) {
      Failures += !Reply.Failure.empty();
      Progress(*Compile, Reply);
    }
    // What a crash left undone goes to the next worker.
    append_range(Pending, drop_begin(Batch, Replies.size()));
  }
}

Error warm(const Client &Tools, const WarmPlan &Plan, unsigned Jobs,
           WarmProgress Progress) {
  const Cache &Store = Tools.cache();
  if (Plan.missing()) {
    if (Error E = Store.writableFolder().checkWritable())
      return E;
    // A missing worker or a mistyped arch is one error, not one per kernel.
    std::string GPU = Plan.Compiles.front().Request.GPU.str();
    if (Error E = Tools.ask(Task::CheckArch, GPU).takeError())
      return E;
  }
  // What is cached must not be the first to make room for the rest.
  for (const PlannedCompile &Compile : Plan.Compiles)
    if (Compile.Cached)
      Store.find(Compile.Summary.Key);
  if (!Jobs)
    Jobs = hardware_concurrency().compute_thread_count();
  Jobs = std::clamp<size_t>(Plan.missing(), 1, std::min(Jobs, 256U));

  Warmer Queue(Tools, Plan, Jobs, Progress);
  {
    std::vector<std::jthread> Threads;
    for (unsigned I = 1; I < Jobs; ++I)
      Threads.emplace_back([&] { Queue.work(); });
    Queue.work();
  }
  if (Queue.Failures)
    return makeError(Twine(Queue.Failures) + " of " + Twine(Plan.missing()) +
                     " compiles failed");
  if (!all_of(Plan.Compiles, [&](const PlannedCompile &Compile) {
        return Store.contains(Compile.Summary.Key);
      }))
    return makeError("the cache could not keep everything; check the free "
                     "space and JITSPEC_CACHE_SIZE");

  // Without its profile, the runtime would not know to ask for a variant.
  for (const Profile &P : Plan.Profiles)
    if (!Store.readProfile(P.key()))
      if (Error E = Store.updateProfile(
              P.key(), [&](const std::optional<std::string> &Stored) {
                return Stored.value_or(writeProfile(P));
              }))
        return E;
  return Error::success();
}

} // namespace jitspec
