#include "Summary.h"
#include "Race.h"
#include "Text.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t LongestName = 56;

std::string shortName(const Profile &P) {
  if (!P.Lambda.empty())
    return "lambda in " + P.Lambda;
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(P.Kernel.c_str()) || !Parts.isFunction())
    return P.Kernel;
  auto Take = [](char *Text) {
    return std::string(
        std::unique_ptr<char, void (*)(void *)>(Text, free).get());
  };
  std::string Name = Take(Parts.getFunctionName(nullptr, nullptr));
  if (Name.size() <= LongestName)
    return Name;
  return Take(Parts.getFunctionBaseName(nullptr, nullptr)) +
         (Name.ends_with('>') ? "<...>" : "");
}

std::string whyDeclined(const Profile &P) {
  if (P.Declined)
    return P.Declined->text();
  return P.Shapes.empty() ? "it has not used enough GPU time" : "";
}

std::string verdictOf(const Profile &P, const Shape &S) {
  if (S.Winner || S.Leader)
    return verdict(S);
  if (P.isUndecided(S))
    return "its race needs a longer run, or `jitspec tune`";
  return S.LastRun < P.Runs ? "the last run did not launch it"
                            : "it takes too little of the GPU's time";
}

std::string outcomeOf(const Profile &P) {
  auto Weight = [](const Shape &S) {
    return std::tuple(S.LastRun, S.best() > 0, S.GpuTime);
  };
  auto Main = std::ranges::max_element(P.Shapes, {}, Weight);
  if (Main == P.Shapes.end() || (P.Declined && !Main->best()))
    return whyDeclined(P);
  std::string Text = P.isUndecided() ? "undecided: " : "";
  ArrayRef<double> Best = Main->Trials[Main->best()].Times;
  if (!Main->best() || Best.empty())
    return Text + verdictOf(P, *Main);
  double Time = std::max(estimate(Best).Time, 1e-3);
  return Text + formatv("{0:F2}x, saved {1:F1} ms",
                        (Time + saving(*Main)) / Time, P.LastSaved / 1000)
                    .str();
}

static bool isEarlier(const Account &A, const Account &B) {
  return std::pair(A.Started, A.Elapsed) < std::pair(B.Started, B.Elapsed);
}

LatestRuns::LatestRuns(ArrayRef<Profile> Profiles) {
  for (const Profile &P : Profiles)
    if (Account &Known = ByProgram[P.LastRun.Program];
        isEarlier(Known, P.LastRun))
      Known = P.LastRun;
}

std::vector<const Account *> LatestRuns::newestFirst() const {
  std::vector<const Account *> All;
  for (const auto &Entry : ByProgram)
    All.push_back(&Entry.second);
  sort(All,
       [](const Account *A, const Account *B) { return isEarlier(*B, *A); });
  return All;
}

static void printAccount(raw_ostream &OS, const Account &Run) {
  if (!Run.Started) {
    OS << "runs of an earlier release, which kept no account\n";
    return;
  }
  double Net = Run.Saved - Run.spent();
  OS << formatv("{0}, last run of {1:F2} s: saved {2:F1} ms, spent {3:F1} ms, "
                "net gain {4:F1} ms ({5:F1}%)\n",
                printable(Run.Program), Run.Elapsed / 1e6, Run.Saved / 1000,
                Run.spent() / 1000, Net / 1000,
                100 * Net / std::max(Run.Elapsed, 1.0));
}

static void printKernels(raw_ostream &OS, std::vector<const Profile *> Kernels,
                         const Account &Run) {
  double Total = 0;
  size_t Width = 0, Recorded = 0;
  for (const Profile *P : Kernels) {
    Total += P->GpuTime;
    Width = std::max(Width, printable(shortName(*P)).size());
    Recorded += P->LastRun.Started == Run.Started;
  }
  auto ShareOf = [&](const Profile *P) {
    return P->share().value_or(P->GpuTime / std::max(Total, 1.0));
  };
  sort(Kernels, [&](const Profile *A, const Profile *B) {
    return std::tuple(A->LastRun.Started == Run.Started, ShareOf(A),
                      B->Kernel) >
           std::tuple(B->LastRun.Started == Run.Started, ShareOf(B), A->Kernel);
  });
  for (const Profile *P : Kernels)
    OS << formatv("{0,6:F1}%  ", 100 * ShareOf(P))
       << left_justify(printable(shortName(*P)), std::min(Width, LongestName))
       << "  " << printable(outcomeOf(*P))
       << (P->LastRun.Started == Run.Started ? "" : " (an earlier run)")
       << '\n';
  if (Run.Kernels > Recorded)
    OS << "         "
       << counted(Run.Kernels - Recorded, "more kernel", "more kernels")
       << " of that run left no record\n";
}

void printSummary(raw_ostream &OS, ArrayRef<Profile> Profiles,
                  const LatestRuns &Runs) {
  StringMap<std::vector<const Profile *>> ByProgram;
  for (const Profile &P : Profiles)
    ByProgram[P.LastRun.Program].push_back(&P);
  interleave(
      Runs.newestFirst(),
      [&](const Account *Run) {
        printAccount(OS, *Run);
        printKernels(OS, ByProgram[Run->Program], *Run);
      },
      [&] { OS << '\n'; });
}

void printCosts(raw_ostream &OS, const LatestRuns &Runs) {
  for (const Account *Run : Runs.newestFirst()) {
    printAccount(OS, *Run);
    for (auto [Name, Time] : zip_equal(enumNames(Cost()), Run->Spent))
      if (Time > 0)
        OS << formatv("  {0,-10} {1,8:F2} ms\n", Name, Time / 1000);
    if (Run->Hidden > 0)
      OS << formatv("  and {0:F2} ms while the GPU was busy, which delayed "
                    "nothing\n",
                    Run->Hidden / 1000);
    OS << '\n';
  }
}

} // namespace jitspec
