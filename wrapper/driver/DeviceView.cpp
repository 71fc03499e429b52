#include "DeviceView.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Options/Options.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;
using namespace clang::options;

/// Where the name of the job's dependency file is among its arguments.
static std::optional<size_t> dependencyFileIndex(const Command &Job) {
  for (auto [I, A] : enumerate(Job.getArguments()))
    if (StringRef(A) == "-dependency-file")
      return I + 1;
  return std::nullopt;
}

static bool isTemporary(const Compilation &C, StringRef Path) {
  return is_contained(C.getTempFiles(), Path);
}

DeviceView::DeviceView(Compilation &C) {
  const opt::ArgList &Args = C.getArgs();
  if (Args.hasArg(OPT__HASH_HASH_HASH, OPT_fdriver_only))
    return;
  // Without line markers, the text is for some other purpose than compiling.
  bool ShowsSource = Args.hasArg(OPT_E) && !Args.hasArg(OPT_P, OPT_dM) &&
                     !Args.hasArg(OPT_M, OPT_MM);

  // A file's device jobs come right before its host job.
  std::vector<Command *> Devices;
  for (Command &Job : C.getJobs()) {
    if (!dependencyFileIndex(Job) &&
        !(ShowsSource && isa<PreprocessJobAction>(Job.getSource())))
      continue;
    if (Job.getSource().isDeviceOffloading(Action::OFK_Cuda)) {
      Devices.push_back(&Job);
      continue;
    }
    for (Command *Device : std::exchange(Devices, {})) {
      if (ShowsSource && isTemporary(C, Device->getOutputFilenames().front()))
        Appendices.push_back({Device->getOutputFilenames().front(),
                              Job.getOutputFilenames().front(), true});

      std::optional<size_t> From = dependencyFileIndex(*Device);
      std::optional<size_t> To = dependencyFileIndex(Job);
      if (!From || !To)
        continue;
      opt::ArgStringList Edited = Device->getArguments();
      Edited[*From] = C.addTempFile(
          Args.MakeArgString(C.getDriver().GetTemporaryPath("device", "d")));
      Appendices.push_back({Edited[*From], Job.getArguments()[*To], false});
      Device->replaceArguments(std::move(Edited));
    }
  }
}

Error DeviceView::append() const {
  for (const Appendix &A : Appendices) {
    auto Text = MemoryBuffer::getFile(A.From);
    // The job for a spare arch may have failed.
    if (Text.getError() == std::errc::no_such_file_or_directory)
      continue;
    if (!Text)
      return createFileError(A.From, Text.getError());
    std::error_code EC;
    raw_fd_ostream OS(A.To, EC, sys::fs::OF_Append);
    if (EC)
      return createFileError(A.To, EC);
    // A second rule for a target adds to its prerequisites.
    OS << (A.IsSource ? "#if 0\n" : "") << (*Text)->getBuffer()
       << (A.IsSource ? "#endif\n" : "");
    OS.flush();
    EC = OS.error();
    OS.clear_error();
    if (EC)
      return createFileError(A.To, EC);
  }
  return Error::success();
}
