// jitspec report: whether the last run has paid, what was specialized on what,
// and why the rest was not.

#include "Command.h"
#include "Race.h"
#include "Summary.h"
#include "Text.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("report", "Show what was specialized and what it gained",
                    run);
static cl::opt<std::string>
    Only("kernel", cl::value_desc("TEXT"), cl::sub(Self),
         cl::desc("Only kernels whose name contains this, in detail"));
static cl::opt<bool>
    Detail("detail", cl::sub(Self),
           cl::desc("Show each cost, and each kernel's shapes and trials"));
static cl::opt<bool> AsJson("json", cl::desc("Print JSON"), cl::sub(Self));

static std::string factsOf(const Profile &P, const Shape &S) {
  KernelInfo Kernel;
  Kernel.Fields = P.Fields;
  return describe(S.Assumed, &Kernel);
}

static std::optional<double> timeOf(const Trial &T) {
  return T.Times.empty() ? std::nullopt : std::optional(estimate(T.Times).Time);
}

static std::string recipeOf(const Trial &T) {
  return T.Recipe ? T.Recipe->str() : "generic";
}

static StringRef stateOf(const Profile &P, const Shape &S) {
  if (P.isUndecided(S))
    return "undecided";
  return S.best() ? "specialized" : "declined";
}

static json::Value toJson(const Profile &P, const Shape &S) {
  json::Array Trials;
  for (const Trial &T : S.Trials)
    Trials.push_back(
        json::Object{{"recipe", recipeOf(T)},
                     {"microseconds", timeOf(T)},
                     {"samples", T.Times.size()},
                     {"dropped", T.Dropped ? T.Dropped->text() : ""}});
  json::Object Result{{"facts", factsOf(P, S)},
                      {"state", stateOf(P, S)},
                      {"trials", std::move(Trials)}};
  if (S.best() || !P.isUndecided(S)) {
    Result["recipe"] = recipeOf(S.Trials[S.best()]);
    Result["microseconds_before"] = timeOf(S.Trials[0]);
    Result["microseconds_after"] = timeOf(S.Trials[S.best()]);
    Result["verdict"] = verdictOf(P, S);
  }
  return Result;
}

static json::Value toJson(const Account &Run) {
  json::Object ByKind;
  for (auto [Name, Time] : zip_equal(enumNames(Cost()), Run.Spent))
    ByKind[Name] = Time;
  return json::Object{{"program", encode(Run.Program)},
                      {"elapsed_microseconds", Run.Elapsed},
                      {"saved_microseconds", Run.Saved},
                      {"spent_microseconds", Run.spent()},
                      {"net_microseconds", Run.Saved - Run.spent()},
                      {"hidden_microseconds", Run.Hidden},
                      {"costs", std::move(ByKind)}};
}

static json::Value toJson(const Profile &P, const Account &Run) {
  json::Array Shapes;
  for (const Shape &S : P.Shapes)
    Shapes.push_back(toJson(P, S));
  return json::Object{{"kernel", encode(demangle(P.Kernel))},
                      {"mangled", P.Kernel},
                      {"device", P.Device},
                      {"arch", P.GPU.str()},
                      {"runs", P.Runs},
                      {"launches", P.Launches},
                      {"compile_microseconds", P.CompileTime},
                      {"declined", whyDeclined(P)},
                      {"name", encode(shortName(P))},
                      {"share", P.share()},
                      {"saved_microseconds", P.LastSaved},
                      {"undecided", P.isUndecided()},
                      {"outcome", encode(outcomeOf(P))},
                      {"last_run", Run.Started ? toJson(Run) : nullptr},
                      {"shapes", std::move(Shapes)}};
}

static void print(raw_ostream &OS, const Profile &P, const Shape &S) {
  OS << "  " << stateOf(P, S) << ": " << printable(factsOf(P, S)) << '\n';
  if (S.best() || !P.isUndecided(S))
    OS << "    " << printable(verdictOf(P, S)) << '\n';
  std::optional<double> Before = timeOf(S.Trials[0]);
  for (const Trial &T : S.Trials) {
    OS << "    " << left_justify(printable(recipeOf(T)), 26);
    if (std::optional<double> Time = timeOf(T)) {
      OS << format(" %10.1f us", *Time);
      if (Before && *Time > 0)
        OS << format(" %6.2fx", *Before / *Time);
      OS << "  " << counted(T.Times.size(), "timing", "timings");
    } else {
      OS << ' ' << (T.Dropped ? printable(T.Dropped->text()) : "not timed yet");
    }
    OS << '\n';
  }
}

static void print(raw_ostream &OS, const Profile &P) {
  OS << printable(demangle(P.Kernel)) << "\n  " << printable(P.Device) << ": "
     << counted(P.Launches, "launch", "launches") << " in "
     << counted(P.Runs, "run", "runs")
     << format(", %.0f ms of compiling\n", P.CompileTime / 1000);
  for (const Shape &S : P.Shapes)
    print(OS, P, S);
  if (std::string Why = whyDeclined(P); !Why.empty())
    OS << "  declined: " << printable(Why) << '\n';
}

static Expected<ExitStatus> run(Session &S) {
  Expected<std::vector<Profile>> Profiles = S.profiles();
  if (!Profiles)
    return Profiles.takeError();
  LatestRuns Runs(*Profiles);
  erase_if(*Profiles, [](const Profile &P) {
    return !StringRef(P.Kernel).contains(Only) &&
           !StringRef(shortName(P)).contains(Only) &&
           !StringRef(demangle(P.Kernel)).contains(Only);
  });
  sort(*Profiles, [](const Profile &A, const Profile &B) {
    return std::tie(B.GpuTime, A.Kernel) < std::tie(A.GpuTime, B.Kernel);
  });
  if (AsJson) {
    json::Array Kernels;
    for (const Profile &P : *Profiles)
      Kernels.push_back(toJson(P, Runs.of(P)));
    S.printJson(std::move(Kernels));
    return Done;
  }
  if (Profiles->empty())
    S.Out << "no profiles; run a program under the adaptive policy first\n";
  if (!Detail && Only.empty()) {
    printSummary(S.Out, *Profiles, Runs);
    return Done;
  }
  if (Detail)
    printCosts(S.Out, Runs);
  interleave(
      *Profiles, [&](const Profile &P) { print(S.Out, P); },
      [&] { S.Out << '\n'; });
  return Done;
}
