#include "DeviceJobs.h"
#include "Errors.h"
#include "Messages.h"
#include "clang/Options/Options.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

namespace {
/// The jobs of one file for one arch.
struct Chain {
  std::string Source;
  Arch Target;
  bool Spare;
  std::vector<Command> Jobs;
  int Status = 0;
  std::string Trouble;

  void run();
};
} // namespace

void Chain::run() {
  // A spare arch would repeat the warnings of the other.
  std::optional<StringRef> Errors;
  if (Spare)
    Errors = "";
  for (const Command &Job : Jobs)
    if (!Status)
      Status =
          Job.Execute({std::nullopt, std::nullopt, Errors}, &Trouble, nullptr);
}

static bool packagesImages(const Command &Job) {
  return hasArg(Job, "--fatbinary") || hasArg(Job, "--package");
}

static void dropImage(Compilation &C, const Chain &Failed) {
  warn("'" + Failed.Source + "' does not compile for plain " +
       Failed.Target.str() + ", so its kernels will not run on newer GPUs");
  for (Command &Job : C.getJobs()) {
    if (!packagesImages(Job) || sourceOf(Job) != Failed.Source)
      continue;
    ArgPosition Begin = findArg(Job, "--image=" + Failed.Target.str());
    ArgPosition End =
        std::find_if(Begin + 1, Job.getArguments().end(),
                     [](StringRef A) { return A.starts_with("--image="); });
    replaceArgs(C, Job, Begin, End, {});
  }
}

static std::vector<Chain> takeChains(Compilation &C, const BuildPlan &Plan) {
  std::vector<Chain> Chains;
  std::vector<Command> Others;
  for (const Command &Job : C.getJobs()) {
    std::optional<Arch> Target = archOf(Job);
    if (!Target || packagesImages(Job)) {
      Others.push_back(Job);
      continue;
    }
    if (Chains.empty() || Chains.back().Source != sourceOf(Job) ||
        Chains.back().Target != Target)
      Chains.push_back(
          {sourceOf(Job).str(), *Target, Plan.useOf(*Target).Spare});
    Chains.back().Jobs.push_back(Job);
  }
  setJobs(C, Others);
  return Chains;
}

int jitspec::runDeviceJobsAhead(Compilation &C, const BuildPlan &Plan) {
  bool HasSpare = any_of(make_second_range(Plan.Archs),
                         [](const ArchUse &Use) { return Use.Spare; });
  if ((Plan.Threads == 1 && !HasSpare) ||
      none_of(C.getJobs(), packagesImages) ||
      C.getArgs().hasArg(OPT__HASH_HASH_HASH, OPT_fdriver_only))
    return 0;

  std::vector<Chain> Chains = takeChains(C, Plan);
  std::atomic<bool> Failed = false;
  DefaultThreadPool Pool(hardware_concurrency(Plan.Threads));
  for (bool Spares : {false, true})
    for (Chain &Work : Chains)
      if (Work.Spare == Spares)
        Pool.async([&] {
          if (!Failed)
            Work.run();
          if (Work.Status && !Work.Spare)
            Failed = true;
        });
  Pool.wait();

  for (const Chain &Work : Chains) {
    if (Work.Status && Work.Spare && !Failed)
      dropImage(C, Work);
    else if (Work.Status < 0)
      report(makeError("compiling '" + Work.Source + "' for " +
                       Work.Target.str() + " failed: " + Work.Trouble));
  }
  return Failed;
}
