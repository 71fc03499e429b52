// Our objects go before all of the user's inputs and our libraries after them.
// Then every reference comes before its definition, wherever the user put
// cudart, as linkers that search an archive only once require.

#include "HostLink.h"
#include "Errors.h"
#include "HostModule.h"
#include "LinkNotes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace jitspec;

std::vector<std::string> jitspec::libraryFoldersOf(const Toolkit &Kit) {
  if (Kit.Root.empty())
    return {};
  return {libraryFolder(Kit), libraryFolder(Kit) + "/stubs"};
}

/// "m" for -lm, -l:libm.a and /lib/libm.so.6. Empty for any other argument.
static StringRef libraryName(const LinkerArg &A) {
  if (A.Parsed->getOption().matches(OPT_library) ||
      A.Parsed->getOption().matches(OPT_INPUT)) {
    StringRef Name = A.Parsed->getValue();
    if (A.Parsed->getOption().matches(OPT_library) && !Name.consume_front(":"))
      return Name;
    Name = sys::path::filename(Name);
    if (Name.consume_front("lib") && !Name.ends_with(".o"))
      return Name.split('.').first;
  }
  return "";
}

bool HostLink::names(ArrayRef<StringRef> Libraries) const {
  return any_of(Given, [&](const LinkerArg &A) {
    return is_contained(Libraries, libraryName(A));
  });
}

void HostLink::addRegistration(std::string Path) {
  Registers = true;
  Before.insert(Before.begin(), std::move(Path));
}

void HostLink::addFolders(ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    After.push_back("-L" + Folder);
}

void HostLink::onlyJoin(StringRef Registration, bool WithInterposers) {
  Given.clear();
  Before = {"-r", "-o", Args.output().str(), Registration.str()};
  if (WithInterposers)
    append_values(Before, "--whole-archive",
                  Install.libraryDir() + "/jitspec/libinterposers.a");
}

Error HostLink::addOpenMp(const Selection &Selected) {
  if (!Selected.UsesOpenMp && !names({"omp"}))
    return Error::success();
  // LLVM's runtime serves GCC's code too. Beside it, GCC's runtime would tell
  // each of LLVM's threads that it is the only one.
  erase_if(Given, [](const LinkerArg &A) { return libraryName(A) == "gomp"; });
  if (Selected.HasOpenMp)
    return Error::success();

  for (const std::string &Folder :
       {Install.openMPFolder(), Installation::llvmTool("../lib")})
    if (std::string Path = Folder + "/libomp.so.5"; sys::fs::exists(Path)) {
      erase_if(Given,
               [](const LinkerArg &A) { return libraryName(A) == "omp"; });
      append_values(Before, "--push-state", "-Bdynamic", "--no-as-needed", Path,
                    "--pop-state");
      append_values(After, "-rpath", Folder);
      return Error::success();
    }
  return makeError("this link uses OpenMP, and clang's runtime for it is "
                   "missing; on Debian it is the package libomp-22-dev");
}

Error HostLink::addRuntime(const Toolkit &Kit) {
  const opt::Arg *Mode = Args.List.getLastArg(OPT_fully_static, OPT_Bdynamic);
  if (Mode && Mode->getOption().matches(OPT_fully_static))
    return makeError("-fjit-specialize cannot link a CUDA program with "
                     "-static, because libjitspec is a shared library");

  StringRef Cudart = names({"cudart", "cudart_static"})
                         ? "none"
                         : Args.List.getLastArgValue(OPT_cudart, "shared");
  append_values(After, "--push-state", "-Bdynamic", "--as-needed",
                Install.runtime());
  if (Cudart == "shared")
    After.push_back(libraryFolder(Kit) + "/" +
                    versionOfToolkit(Kit.Root).library("cudart"));
  // It needs the C library after it, and is one object, which we ask for.
  if (Cudart == "static")
    append_values(Before, "--undefined=__cudaRegisterFatBinaryEnd",
                  libraryFolder(Kit) + "/libcudart_static.a");
  // nvcc adds these, which are apart from the C library before glibc 2.34.
  append_values(After, "-lrt", "-lpthread", "-ldl");
  append_values(After, "--pop-state", "-rpath", Install.libraryDir(), "-rpath",
                libraryFolder(Kit));
  return Error::success();
}

Error HostLink::noteLookUps(const Selection &Selected, Intermediates &Files) {
  if (Selected.LooksUpCalls || Args.dryRun() ||
      !(names({"cudart_static"}) ||
        Args.List.getLastArgValue(OPT_cudart) == "static"))
    return Error::success();
  Expected<std::string> Object =
      makeHostObject(Args.List.getLastArgValue(OPT_host_triple), [](Module &M) {
        define(M, OnlyCudartLooksUp,
               ConstantDataArray::getString(M.getContext(), OnlyCudartLooksUp))
            ->setConstant(true);
        return Error::success();
      });
  if (Object)
    Object = Files.write("note.o", *Object);
  if (Object)
    append_values(Before, *Object, "--undefined=" + OnlyCudartLooksUp.str());
  return Object.takeError();
}

void HostLink::addHooks() {
  Before.insert(Before.begin(), {"@" + Install.hookFlags(), "--whole-archive",
                                 Install.hooks(), "--no-whole-archive"});
}

/// This program also goes by the names of linkers, and must not run itself.
Expected<std::string> HostLink::findLinker(StringRef Linker) const {
  auto IsUs = [&](const Twine &Path) {
    // A wheel has copies in the linker folder, and another install has its own.
    SmallString<128> Folder;
    return sys::fs::equivalent(Path, Install.program()) ||
           (!sys::fs::real_path(sys::path::parent_path(Path.str()), Folder) &&
            Folder.ends_with("/lib/jitspec/ld"));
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
  append_range(Command, Before);
  for (const LinkerArg &A : Given)
    append_range(Command, A.Words);
  append_range(Command, After);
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
