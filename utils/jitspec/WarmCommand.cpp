// jitspec warm: compiles ahead of time what a program would compile on a GPU.

#include "PlanOptions.h"
#include "Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("warm", "Fill the cache for a GPU that need not be present",
                    run);
static cl::list<std::string>
    Inputs(cl::Positional, cl::OneOrMore, cl::sub(Self),
           cl::desc("<executable, library, object or fatbinary>..."));
static cl::list<Arch> GPUs("arch", cl::OneOrMore, cl::CommaSeparated,
                           cl::sub(Self), cl::desc("The GPU; may be repeated"));
static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("N"), cl::sub(Self),
         cl::desc("Compiles at once; by default one per processor"));
static cl::opt<bool> Quiet("quiet", cl::desc("Show no progress"),
                           cl::sub(Self));
static PlanOptions Planning(Self);

static Error warmUp(const Client &Tools, const WarmPlan &Plan,
                    raw_ostream &Out) {
  size_t Total = Plan.missing(), Finished = 0, Compiled = 0;
  if (Error E =
          warm(Tools, Plan, Jobs,
               [&](const PlannedCompile &Compile, const WorkerReply &Reply) {
                 ++Finished;
                 Compiled +=
                     Reply.Failure.empty() && Reply.From == Origin::Compiled;
                 if (!Reply.Failure.empty())
                   errs() << formatv("[{0}/{1}] failed {2}: {3}\n", Finished,
                                     Total, describe(Compile),
                                     printableLines(Reply.Failure))
                                 .str();
                 else if (!Quiet)
                   errs() << formatv("[{0}/{1}] {2} {3}\n", Finished, Total,
                                     nameOf(Reply.From), describe(Compile))
                                 .str();
               }))
    return E;
  Out << Compiled << " compiled, " << Plan.Compiles.size() - Compiled
      << " already cached";
  if (Plan.WithSass)
    Out << "; the SASS of " << counted(Plan.WithSass, "module", "modules")
        << " fits";
  Out << '\n';
  return Error::success();
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  for (const std::string &Input : Inputs) {
    Expected<ProgramFile> Program = ProgramFile::open(Input);
    if (!Program)
      return Program.takeError();
    for (Arch GPU : GPUs) {
      Expected<WarmPlan> Plan = Planning.plan(*Tools, *Program, GPU);
      if (!Plan)
        return Plan.takeError();
      S.Out << printable(Input) << ", " << GPU.str() << ": ";
      if (Error E = warmUp(*Tools, *Plan, S.Out))
        return E;
    }
  }
  return Done;
}
