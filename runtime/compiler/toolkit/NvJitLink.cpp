// Assembles and links in this process. The library is opened when first used,
// so that jitspec runs where it is not installed.

#include "Assemblers.h"
#include "Cubin.h"
#include "Errors.h"
#include "SharedLibrary.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <nvJitLink.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace jitspec {
namespace {

#define JITSPEC_NVJITLINK_CALLS(CALL)                                          \
  CALL(Create)                                                                 \
  CALL(Destroy)                                                                \
  CALL(AddData)                                                                \
  CALL(AddFile)                                                                \
  CALL(Complete)                                                               \
  CALL(GetLinkedCubinSize)                                                     \
  CALL(GetLinkedCubin)                                                         \
  CALL(GetErrorLogSize)                                                        \
  CALL(GetErrorLog)                                                            \
  CALL(GetInfoLogSize)                                                         \
  CALL(GetInfoLog)                                                             \
  CALL(Version)

struct Library {
#define DECLARE(Name) decltype(&nvJitLink##Name) Name = nullptr;
  JITSPEC_NVJITLINK_CALLS(DECLARE)
#undef DECLARE

  static Expected<Library> open(const std::string &Path) {
    SharedLibrary File(Path);
    Library L;
#define LOAD(Name) File.bind(L.Name, "nvJitLink" #Name);
    JITSPEC_NVJITLINK_CALLS(LOAD)
#undef LOAD
    if (Error E = File.check())
      return E;
    return L;
  }
};

/// Takes what is written to standard error. nvJitLink 13.0 reports some errors,
/// such as a call with the wrong prototype, only there, and then succeeds.
class CapturedErrors {
public:
  CapturedErrors() {
    Active = File >= 0 && Saved >= 0 && dup2(File, STDERR_FILENO) >= 0;
  }
  CapturedErrors(const CapturedErrors &) = delete;
  ~CapturedErrors() {
    if (Active)
      dup2(Saved, STDERR_FILENO);
    close(File);
    close(Saved);
  }

  bool isActive() const { return Active; }

  /// Empty if there was no error.
  std::string firstError() const {
    std::string Text(1 << 16, '\0');
    Text.resize(std::max<ssize_t>(pread(File, Text.data(), Text.size(), 0), 0));
    return StringRef(Text).split("@E@").second.split('\n').first.str();
  }

private:
  int File = memfd_create("nvjitlink", MFD_CLOEXEC), Saved = dup(STDERR_FILENO);
  bool Active;
};

} // namespace

static std::string fetch(nvJitLinkHandle Link, auto GetSize, auto Get) {
  size_t Size = 0;
  if (!Link || GetSize(Link, &Size) != NVJITLINK_SUCCESS || !Size)
    return {};
  std::string Bytes(Size, '\0');
  return Get(Link, Bytes.data()) == NVJITLINK_SUCCESS ? Bytes : std::string();
}

static std::vector<std::string> optionsFor(const AssemblyJob &Job) {
  // Without -no-cache it would load the driver and keep a cache of its own.
  std::vector<std::string> Options{"-arch=" + Job.Target.str(), "-no-cache"};
  for (StringRef Arg : Job.PtxasArgs) {
    if (Arg == "-g" || Arg == "-lineinfo")
      Options.push_back(Arg.str());
    else if (!Arg.starts_with("-") && Options.back().starts_with("-Xptxas"))
      Options.back() += "=" + Arg.str();
    else if (Arg != "-m64")
      Options.push_back("-Xptxas=" + Arg.str());
  }
  if (is_contained(Job.PtxasArgs, "-v"))
    Options.emplace_back("-verbose");
  return Options;
}

static nvJitLinkResult link(const Library &L, nvJitLinkHandle Link,
                            const AssemblyJob &Job, const Toolkit &Kit) {
  SmallVector<StringRef> Inputs{Job.PTX};
  append_range(Inputs, Job.Libraries);
  for (auto [I, Input] : enumerate(Inputs)) {
    std::string Terminated = Input.str();
    if (nvJitLinkResult Status = L.AddData(
            Link,
            hasCubinHeader(Input) ? NVJITLINK_INPUT_CUBIN : NVJITLINK_INPUT_PTX,
            Terminated.c_str(), Terminated.size(), I ? "library" : "kernel"))
      return Status;
  }
  if (Job.DeviceRuntime)
    if (nvJitLinkResult Status =
            L.AddFile(Link, NVJITLINK_INPUT_LIBRARY, Kit.DeviceRuntime.c_str()))
      return Status;
  return L.Complete(Link);
}

Expected<Assembly> runNvJitLink(const AssemblyJob &Job, const Toolkit &Kit) {
  Expected<Library> L = Library::open(Kit.NvJitLink);
  if (!L)
    return Assembly{.Log = toString(L.takeError()), .Broken = true};
  CapturedErrors Printed;
  if (!Printed.isActive())
    return Assembly{.Log = "cannot watch nvJitLink's messages", .Broken = true};
  std::vector<std::string> Options = optionsFor(Job);
  SmallVector<const char *> Argv;
  for (const std::string &Option : Options)
    Argv.push_back(Option.c_str());

  nvJitLinkHandle Link = nullptr;
  scope_exit Release([&] {
    if (Link)
      L->Destroy(&Link);
  });
  nvJitLinkResult Status = L->Create(&Link, Argv.size(), Argv.data());
  if (Status == NVJITLINK_SUCCESS)
    Status = link(*L, Link, Job, Kit);
  auto Text = [&](auto GetSize, auto Get) {
    std::string Log = fetch(Link, GetSize, Get);
    return StringRef(Log).split('\0').first.rtrim().str();
  };
  if (Status == NVJITLINK_ERROR_UNRECOGNIZED_ARCH ||
      Status == NVJITLINK_ERROR_UNSUPPORTED_ARCH)
    return Assembly{.Log = "nvJitLink does not know " + Job.Target.str()};
  if (Status != NVJITLINK_SUCCESS) {
    std::string Log = Text(L->GetErrorLogSize, L->GetErrorLog);
    if (StringRef(Log).contains("Unsupported .version") &&
        StringRef(Log).contains("(kernel)"))
      return Assembly{.Log = Log};
    return makeError("nvJitLink failed with status " + Twine(Status) + ": " +
                     Log);
  }

  if (std::string Complaint = Printed.firstError(); !Complaint.empty())
    return makeError("nvJitLink failed: " + Complaint);

  unsigned Major = 0, Minor = 0;
  L->Version(&Major, &Minor);
  Assembly Result{fetch(Link, L->GetLinkedCubinSize, L->GetLinkedCubin),
                  "nvJitLink " + utostr(Major) + "." + utostr(Minor),
                  Text(L->GetInfoLogSize, L->GetInfoLog)};
  if (Result.Cubin.empty())
    return makeError("nvJitLink gave no cubin: " +
                     Text(L->GetErrorLogSize, L->GetErrorLog));
  return Result;
}

} // namespace jitspec
