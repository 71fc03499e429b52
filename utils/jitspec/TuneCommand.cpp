// jitspec tune: runs a program with a thorough search, and again for as long as
// a hot kernel that cannot be replayed is undecided.

#include "Command.h"
#include "Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Program.h"
#include <chrono>
#include <cstdlib>

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("tune", "Run a program until its hot kernels are decided",
                    run);
static cl::list<std::string> Words(cl::Positional, cl::OneOrMore, cl::sub(Self),
                                   cl::desc("-- <program> [<argument>...]"));
static cl::opt<unsigned> MaxRuns("max-runs", cl::init(20), cl::value_desc("N"),
                                 cl::desc("Give up after this many runs (20)"),
                                 cl::sub(Self));
static cl::opt<unsigned>
    TimeLimit("time-limit", cl::init(600), cl::value_desc("seconds"),
              cl::desc("Stop searching after this long, and let the run end "
                       "(600)"),
              cl::sub(Self));
static cl::opt<bool> Quiet("quiet",
                           cl::desc("Hide the program's standard output"),
                           cl::sub(Self));

namespace {
struct Progress {
  size_t Kernels = 0, Undecided = 0;
};
} // namespace

/// Looks at the kernels whose profiles have gained a run since \p Before.
static Progress compare(ArrayRef<Profile> Before, ArrayRef<Profile> After) {
  StringMap<const Profile *> Earlier;
  for (const Profile &P : Before)
    Earlier[P.key()] = &P;
  Progress Result;
  for (const Profile &P : After)
    if (const Profile *Old = Earlier.lookup(P.key());
        !Old || Old->Runs != P.Runs) {
      ++Result.Kernels;
      Result.Undecided += P.isUndecided();
    }
  return Result;
}

static Error runOnce(StringRef Program) {
  SmallVector<StringRef> Arguments(Words.begin(), Words.end());
  std::optional<StringRef> Redirects[3];
  if (Quiet)
    Redirects[1] = "";
  std::string Problem;
  int Status = sys::ExecuteAndWait(Program, Arguments, std::nullopt, Redirects,
                                   0, 0, &Problem);
  if (Status < 0)
    return makeError("'" + Words.front() + "' did not finish: " + Problem);
  if (Status > 0)
    return makeError("'" + Words.front() + "' exited with status " +
                     Twine(Status));
  return Error::success();
}

static Expected<ExitStatus> run(Session &S) {
  ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return makeError("cannot find the program '" + Words.front() + "'");
  if (S.Config.Mode != Policy::Mismatch)
    setenv("JITSPEC_POLICY", "adaptive", /*replace=*/1);
  setenv("JITSPEC_WAIT", "1", /*replace=*/1);
  setenv("JITSPEC_BUDGET", "unlimited", /*replace=*/1);

  Expected<std::vector<Profile>> Before = S.profiles();
  using namespace std::chrono;
  const auto End = steady_clock::now() + seconds(TimeLimit);
  unsigned Run = 0;
  while (Before && Run < MaxRuns && (!Run || steady_clock::now() < End)) {
    ++Run;
    setenv(
        "JITSPEC_SEARCH_TIME",
        std::to_string(std::max<int64_t>(
                           ceil<seconds>(End - steady_clock::now()).count(), 0))
            .c_str(),
        /*replace=*/1);
    if (Error E = runOnce(*Program))
      return E;
    Expected<std::vector<Profile>> After = S.profiles();
    if (!After)
      return After.takeError();
    Progress Now = compare(*Before, *After);
    if (!Now.Kernels)
      return makeError(
          "'" + Words.front() +
          "' left no profile: it must be built with "
          "-fjit-specialize, launch a kernel, and be able to write the cache");
    errs() << "jitspec: run " << Run << ": " << Now.Undecided << " of "
           << counted(Now.Kernels, "kernel", "kernels") << " undecided\n";
    if (!Now.Undecided) {
      S.Out << "decided after " << counted(Run, "run", "runs")
            << "; see `jitspec report`\n";
      return Done;
    }
    *Before = std::move(*After);
  }
  if (!Before)
    return Before.takeError();
  S.Out << "not decided after " << counted(Run, "run", "runs")
        << "; see `jitspec report`\n";
  return No;
}
