// clang++ with one more flag, which stock clang would reject. Without the flag
// this program replaces itself by stock clang. With it, clang's driver library
// plans the build as usual, and we edit the jobs before they run.

#include "DeviceView.h"
#include "Errors.h"
#include "Jobs.h"
#include "NvccOptions.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"
#include <unistd.h>

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;

constexpr StringLiteral ProgramName = "clang++";

static int report(Error E) {
  WithColor::error(errs(), ProgramName) << toString(std::move(E)) << '\n';
  return 1;
}

static int becomeStockClang(std::vector<const char *> Args) {
  std::string Clang = Installation::llvmTool(ProgramName);
  Args.insert(Args.begin(), Clang.c_str());
  Args.push_back(nullptr);
  execv(Clang.c_str(), const_cast<char *const *>(Args.data()));
  return report(
      makeError("cannot run '" + Clang + "': " + errnoAsErrorCode().message()));
}

static int execute(Driver &TheDriver, Compilation &C) {
  SmallVector<std::pair<int, const Command *>, 4> Failures;
  int Status = TheDriver.ExecuteCompilation(C, Failures);
  if (!Status && !Failures.empty())
    Status = Failures.front().first;
  return Status < 0 ? 1 : Status;
}

/// Has clang's driver plan the jobs for \p Args, and gives them to \p Run.
static int runDriver(ArrayRef<const char *> Args,
                     function_ref<int(Driver &, Compilation &)> Run) {
  std::string Clang = Installation::llvmTool("clang");
  std::vector<const char *> Argv = {Clang.c_str(), "--driver-mode=g++"};
  append_range(Argv, Args);

  std::unique_ptr<clang::DiagnosticOptions> Options =
      clang::CreateAndPopulateDiagOpts(Argv);
  clang::TextDiagnosticPrinter Printer(errs(), *Options);
  Printer.setPrefix(ProgramName.str());
  clang::DiagnosticsEngine Diags(clang::DiagnosticIDs::create(), *Options,
                                 &Printer, /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(Diags, *Options, *vfs::getRealFileSystem(),
                               /*ReportDiags=*/false);

  InitializeAllTargets();
  Driver TheDriver(Clang, sys::getDefaultTargetTriple(), Diags);
  std::unique_ptr<Compilation> C(TheDriver.BuildCompilation(Argv));
  if (!C || C->containsError() || Diags.hasErrorOccurred())
    return 1;
  return Run(TheDriver, *C);
}

static int build(ArrayRef<const char *> Args, const Installation &Install) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  auto Translated = translateNvccOptions(Args, Saver);
  if (!Translated)
    return report(Translated.takeError());
  Expected<BuildPlan> Plan = planBuild(*Translated, Install);
  if (!Plan)
    return report(Plan.takeError());
  std::vector<const char *> ClangArgs;
  for (const std::string &A : Plan->ClangArgs)
    ClangArgs.push_back(A.c_str());
  return runDriver(ClangArgs, [&](Driver &TheDriver, Compilation &C) {
    if (Error E = editJobs(C, *Plan, Install))
      return report(std::move(E));
    DeviceView View(C);
    if (int Status = execute(TheDriver, C))
      return Status;
    Error E = View.append();
    return E ? report(std::move(E)) : 0;
  });
}

int main(int Argc, const char **Argv) {
  std::vector<const char *> Typed(Argv + 1, Argv + Argc);

  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded(Argv, Argv + Argc);
  if (Error E = expandResponseFiles(Expanded, /*ClangCLMode=*/false, Allocator))
    return report(std::move(E));
  std::vector<const char *> Args(Expanded.begin() + 1, Expanded.end());

  // A build may run its CUDA compiler by name alone, and expect nvcc's
  // defaults.
  if (sys::path::filename(Argv[0]) == "jitspec-cuda")
    Args.insert(Args.begin(), {"-fjit-specialize", "--dopt=on"});

  FlagState Flag = takeFlag(Args);
  if (Flag == FlagState::Absent)
    return becomeStockClang(std::move(Typed));
  if (Flag == FlagState::Off &&
      sys::commandLineFitsWithinSystemLimits(Argv[0], Args))
    return becomeStockClang(std::move(Args));

  InitLLVM Init(Argc, Argv);
  if (Flag == FlagState::Off)
    return runDriver(Args, execute);
  return build(Args, Installation());
}
