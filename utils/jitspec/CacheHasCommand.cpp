// jitspec cache has: whether a key, a source or all that a program needs is
// cached. The exit status is the answer.

#include "Catalog.h"
#include "PlanOptions.h"
#include "SourceOptions.h"
#include "Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache has",
                    "Say what is cached, and what would still be compiled",
                    run);
static cl::opt<std::string>
    Subject(cl::Positional, cl::Required, cl::sub(Self),
            cl::desc("<key, PTX, cubin, .cu file or program>"));
static cl::opt<Arch> GPU("arch", cl::desc("The GPU; a program needs one"),
                         cl::sub(Self));
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));
static SourceOptions Source(Self);
static PlanOptions Planning(Self);

static ExitStatus answer(Session &S, const Cache &Store,
                         const std::string &Key) {
  bool Cached = Store.contains(Key);
  if (Json)
    S.printJson(json::Object{{"key", Key}, {"cached", Cached}});
  else
    S.Out << (Cached ? "cached   " : "missing  ") << Key << '\n';
  return Cached ? Done : No;
}

static Expected<ExitStatus> answerForProgram(Session &S, const Client &Tools) {
  Expected<ProgramFile> Program = ProgramFile::open(Subject);
  if (!Program)
    return Program.takeError();
  if (!GPU.getNumOccurrences())
    return usageError("give the GPU with --arch, such as --arch sm_90");
  Expected<WarmPlan> Plan = Planning.plan(Tools, *Program, GPU);
  if (!Plan)
    return Plan.takeError();
  size_t Missing = Plan->missing();
  if (Json) {
    S.printJson(describeAsJson(*Plan));
    return Missing ? No : Done;
  }
  for (const PlannedCompile &Compile : Plan->Compiles)
    S.Out << (Compile.Cached ? "cached   " : "missing  ") << Compile.Summary.Key
          << "  " << describe(Compile) << '\n';
  S.Out << Plan->Compiles.size() - Missing << " cached, " << Missing
        << " to compile";
  if (Plan->WithSass)
    S.Out << "; the SASS of " << counted(Plan->WithSass, "module", "modules")
          << " fits";
  S.Out << '\n';
  return Missing ? No : Done;
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  const Cache &Store = Tools->cache();
  if (!sys::fs::is_regular_file(Subject) &&
      !errorToBool(checkKeySyntax(Subject))) {
    Expected<std::optional<std::string>> Key = completeKey(Store, Subject);
    if (!Key)
      return Key.takeError();
    return answer(S, Store, Key->value_or(Subject));
  }
  Expected<std::optional<Language>> From = SourceOptions::languageOf(Subject);
  if (!From)
    return From.takeError();
  if (!*From)
    return answerForProgram(S, *Tools);
  Expected<SourceRequest> Request = Source.read(Subject, GPU);
  if (!Request)
    return Request.takeError();
  return answer(S, Store, Request->keyInputs().key());
}
