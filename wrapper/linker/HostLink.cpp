// Our objects go before all of the user's inputs and our libraries after them.
// Then every reference comes before its definition, wherever the user put
// cudart, as linkers that search an archive only once require.

#include "HostLink.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace jitspec;

constexpr StringLiteral SharedCudart = "/libcudart.so.13";

static std::string libraryDirOf(const Toolkit &Kit) {
  std::string Folder = Kit.Root + "/lib64";
  return sys::fs::is_directory(Folder) ? Folder : Kit.Root + "/lib";
}

void HostLink::addRegistration(std::string Path) {
  Registers = true;
  Words.insert(Words.begin(), std::move(Path));
}

void HostLink::addToolkitPaths(const Toolkit &Kit) {
  Words.push_back("-L" + libraryDirOf(Kit));
  Words.push_back("-L" + libraryDirOf(Kit) + "/stubs");
}

bool HostLink::namesCudart() const {
  for (const opt::Arg *A : Args.List.filtered(OPT_library, OPT_INPUT)) {
    StringRef Name = sys::path::filename(A->getValue());
    Name.consume_front(":");
    Name.consume_front("lib");
    Name = Name.split('.').first;
    if ((Name == "cudart" || Name == "cudart_static") &&
        !StringRef(A->getValue()).ends_with(".o"))
      return true;
  }
  return false;
}

Error HostLink::addRuntime(const Toolkit &Kit) {
  const opt::Arg *Mode = Args.List.getLastArg(OPT_fully_static, OPT_Bdynamic);
  if (Mode && Mode->getOption().matches(OPT_fully_static))
    return makeError("-fjit-specialize cannot link a CUDA program with "
                     "-static, because libjitspec is a shared library");

  std::vector<std::string> Libraries = {"--push-state", "-Bdynamic",
                                        "--as-needed", Install.runtime()};
  if (!namesCudart())
    Libraries.push_back(libraryDirOf(Kit) + SharedCudart.str());
  append_values(Libraries, "--pop-state", "-rpath", Install.libraryDir(),
                "-rpath", libraryDirOf(Kit));
  append_range(Words, Libraries);

  Words.insert(Words.begin(), {"@" + Install.hookFlags(), "--whole-archive",
                               Install.hooks(), "--no-whole-archive"});
  return Error::success();
}

/// This program also goes by the names of linkers, and must not run itself.
Expected<std::string> HostLink::findLinker(StringRef Linker) const {
  auto IsUs = [&](const Twine &Path) {
    return sys::fs::equivalent(Path, Install.program());
  };
  if (sys::path::has_parent_path(Linker) && !IsUs(Linker))
    return Linker.str();

  StringRef Name = sys::path::filename(Linker);
  std::string Folders = sys::Process::GetEnv("PATH").value_or("/usr/bin") +
                        ":" + Installation::llvmTool("");
  for (StringRef Folder : split(Folders, ':'))
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name, {Folder}))
      if (!IsUs(*Path))
        return *Path;
  return makeError("cannot find the linker '" + Name + "'");
}

static bool isLld(StringRef Program) {
  SmallString<128> Real;
  return !sys::fs::real_path(Program, Real) &&
         sys::path::filename(Real).contains("lld");
}

static std::string quoted(ArrayRef<StringRef> Words, bool Always) {
  std::string Text;
  raw_string_ostream OS(Text);
  interleave(
      Words, OS, [&](StringRef Word) { sys::printArg(OS, Word, Always); }, " ");
  return Text;
}

Expected<int> HostLink::run(StringRef Linker, Intermediates &Files) const {
  TimeTraceScope Scope("Host link");
  Expected<std::string> Program = findLinker(Linker);
  if (!Program)
    return Program.takeError();
  std::vector<StringRef> Command = {*Program};
  // The kernels and variables to register are listed in a section that only its
  // bounds refer to. To lld's --gc-sections, that is no use of it.
  if (Registers && isLld(*Program))
    append_values(Command, "-z", "nostart-stop-gc");
  append_range(Command, Words);
  if (Args.verbose())
    errs() << quoted(Command, /*Always=*/false) << '\n';
  if (Args.dryRun())
    return 0;

  std::string ResponseFile;
  if (!sys::commandLineFitsWithinSystemLimits(*Program, Command)) {
    std::string Text = quoted(ArrayRef(Command).drop_front(), /*Always=*/true);
    if (Error E = Files.write("rsp", Text).moveInto(ResponseFile))
      return E;
    ResponseFile.insert(0, "@");
    Command = {*Program, ResponseFile};
  }

  std::string Message;
  int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt, {}, 0, 0, &Message);
  if (Status < 0)
    return makeError("'" + *Program + "' failed: " + Message);
  return Status;
}
