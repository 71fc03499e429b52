// Clang's driver plans the build as usual, and we edit the jobs before they
// run.

#include "Build.h"
#include "DeviceJobs.h"
#include "DeviceView.h"
#include "Jobs.h"
#include "Messages.h"
#include "Programs.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;

static int execute(Driver &TheDriver, Compilation &C) {
  SmallVector<std::pair<int, const Command *>, 4> Failures;
  int Status = TheDriver.ExecuteCompilation(C, Failures);
  if (!Status && !Failures.empty())
    Status = Failures.front().first;
  return Status < 0 ? 1 : Status;
}

/// Has clang's driver plan the jobs for \p Args, and gives them to \p Run.
static int runDriver(ArrayRef<const char *> Args, bool NeedsInputs,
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
  TheDriver.setCheckInputsExist(NeedsInputs);
  std::unique_ptr<Compilation> C(TheDriver.BuildCompilation(Argv));
  if (!C || C->containsError() || Diags.hasErrorOccurred())
    return 1;
  return Run(TheDriver, *C);
}

int jitspec::buildAsStockClang(ArrayRef<const char *> Args) {
  return runDriver(Args, /*NeedsInputs=*/true, execute);
}

static void showJobs(const Compilation &C) {
  for (const Command &Job : C.getJobs()) {
    std::vector<std::string> Words = {Job.getExecutable()};
    append_range(Words, Job.getArguments());
    showCommand(Words);
  }
}

/// \p Files are given with their new names.
static Error keepFiles(const KeptFiles &Files, StringRef Folder) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  for (const auto &[Path, Name] : Files) {
    // A job that failed has left its output empty, or removed it.
    uint64_t Size = 0;
    if (sys::fs::file_size(Path, Size) || !Size)
      continue;
    if (std::error_code EC = sys::fs::copy_file(Path, Folder + "/" + Name))
      return createFileError(Folder + "/" + Name, EC);
  }
  return Error::success();
}

static Expected<int> runJobs(Driver &TheDriver, Compilation &C,
                             const BuildPlan &Plan,
                             const Installation &Install) {
  Expected<KeptFiles> Kept = editJobs(C, Plan, Install);
  if (!Kept)
    return Kept.takeError();
  DeviceView View(C);
  if (Plan.Verbose)
    showJobs(C);
  if (Plan.DryRun)
    return 0;

  int Status = runDeviceJobsAhead(C, Plan);
  if (!Status)
    Status = execute(TheDriver, C);
  if (Plan.KeepDir)
    if (Error E = keepFiles(*Kept, *Plan.KeepDir))
      return E;
  if (!Status)
    if (Error E = View.append())
      return E;
  return Status;
}

int jitspec::build(ArrayRef<std::string> Args, const BuildOptions &Options,
                   const Installation &Install) {
  auto AsCString = [](const std::string &A) { return A.c_str(); };
  Expected<BuildPlan> Plan =
      planBuild(to_vector(map_range(Args, AsCString)), Options, Install);
  if (!Plan)
    return report(Plan.takeError());
  return runDriver(to_vector(map_range(Plan->ClangArgs, AsCString)),
                   !Options.DryRun, [&](Driver &TheDriver, Compilation &C) {
                     Expected<int> Status =
                         runJobs(TheDriver, C, *Plan, Install);
                     return Status ? *Status : report(Status.takeError());
                   });
}
