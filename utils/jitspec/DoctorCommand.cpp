// jitspec doctor: what was found, and how to mend what was not. Only what keeps
// jitspec from working is a problem; a machine may well have no GPU.

#include "Catalog.h"
#include "Command.h"
#include "CudaVersion.h"
#include "Driver.h"
#include "InstallPrefix.h"
#include "RemoteCache.h"
#include "Text.h"
#include "Toolkit.h"
#include "WorkerProcess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("doctor",
                    "Say what was found, and how to mend what was not", run);
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

namespace {
struct Finding {
  std::string Part;
  StringRef Status; ///< "ok", "absent" or "problem".
  std::string Detail, Remedy;
};
using Findings = std::vector<Finding>;
} // namespace

constexpr const char *Reinstall = "Build or install jitspec again.";

/// The line of `Program --version` that has \p Mark in it.
static std::string versionOf(const std::string &Program, StringRef Mark) {
  SmallString<128> Log;
  if (sys::fs::createTemporaryFile("jitspec-doctor", "txt", Log))
    return "";
  FileRemover Remove(Log);
  if (sys::ExecuteAndWait(Program, {Program, "--version"}, std::nullopt,
                          {StringRef(), Log.str(), StringRef()},
                          /*SecondsToWait=*/30))
    return "";
  std::string Text =
      expectedToOptional(readWholeFile(Log.str().str(), 1 << 20)).value_or("");
  for (StringRef Line : split(Text, '\n'))
    if (Line.contains(Mark))
      return Line.trim().str();
  return "";
}

static void checkOwnParts(const Settings &Config, Findings &Found) {
  std::string Clang = installPrefix() + "/bin/jitspec-clang++";
  if (std::string Version = versionOf(Clang, "clang version"); !Version.empty())
    Found.push_back({"clang", "ok", Clang + ", " + Version});
  else
    Found.push_back(
        {"clang", "absent", Clang + " does not run",
         "To build programs, install clang 22 (Debian: clang-22)."});

  std::string Runtime = installPrefix() + "/lib/libjitspec.so.1";
  if (sys::fs::exists(Runtime))
    Found.push_back({"runtime", "ok", Runtime});
  else
    Found.push_back({"runtime", "problem", Runtime + " is missing", Reinstall});

  std::string Worker = workerPath(Config);
  std::string Version = versionOf(Worker, "jitspec-worker");
  if (StringRef(Version).ends_with(buildID()))
    Found.push_back({"worker", "ok", Worker});
  else
    Found.push_back(
        {"worker", "problem",
         Worker + (Version.empty() ? " does not run" : " is of another build"),
         std::string("Check JITSPEC_WORKER. ") + Reinstall});
}

static void checkToolkit(const Settings &Config, Findings &Found) {
  std::string Remedy = formatv(
      "Install {0}, or set JITSPEC_CUDA_PATH to where it is.", SupportedCuda);
  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit) {
    Found.push_back({"toolkit", "problem", toString(Kit.takeError()), Remedy});
    return;
  }
  if (Kit->Root.empty()) {
    Found.push_back({"toolkit", "absent",
                     "the driver will assemble PTX, and nothing can be built",
                     Remedy});
    return;
  }
  std::optional<CudaVersion> Cuda = CudaVersion::ofToolkit(Kit->Root);
  if (Cuda && !Cuda->isSupported())
    Found.push_back(
        {"toolkit", "problem", Kit->Root + " is CUDA " + Cuda->str(), Remedy});
  else
    Found.push_back({"toolkit", "ok", Kit->Root});
  auto Check = [&](const char *Part, const std::string &Path, bool Needed) {
    if (Path.empty())
      Found.push_back(
          {Part, Needed ? "problem" : "absent", "not in " + Kit->Root, Remedy});
    else
      Found.push_back({Part, "ok", Path});
  };
  Check("ptxas", Kit->Ptxas, Config.Assembler == AssemblerChoice::Ptxas);
  if (!Kit->Ptxas.empty()) {
    if (std::string Version = versionOf(Kit->Ptxas, "release");
        !Version.empty())
      Found.back().Detail += ", " + Version;
    else
      Found.back() = {"ptxas", "problem", Kit->Ptxas + " does not run", Remedy};
  }
  Check("nvJitLink", Kit->NvJitLink,
        Config.Assembler == AssemblerChoice::NvJitLink);
  Check("NVRTC", Kit->Nvrtc, false);
}

static void checkDevices(const Settings &Config, Findings &Found) {
  const Driver &D = driver();
  // A driver runs what any toolkit of its major version has assembled.
  std::optional<Toolkit> Kit =
      expectedToOptional(Toolkit::find(Config.CudaPath));
  CudaVersion Needed =
      Kit ? CudaVersion::ofToolkit(Kit->Root).value_or(OldestCuda) : OldestCuda;
  std::string Remedy =
      formatv("To run programs, install NVIDIA's driver {0} or newer. Building "
              "and `jitspec warm` need none.",
              Needed.oldestDriver());
  int Version = 0, Count = 0;
  if (D.DriverGetVersion(&Version)) {
    Found.push_back({"driver", "absent",
                     D.Present ? "libcuda.so.1 does not answer"
                               : "libcuda.so.1 was not found",
                     Remedy});
    Found.push_back({"GPU", "absent", "none can be seen without a driver"});
    return;
  }
  CudaVersion Served{unsigned(Version)};
  std::string Detail = "for CUDA " + Served.str();
  bool Recent = Served >= OldestCuda && Served.major() >= Needed.major();
  Found.push_back(
      {"driver", Recent ? "ok" : "problem", Detail, Recent ? "" : Remedy});
  if (D.Init(0) || D.DeviceGetCount(&Count) || !Count)
    Found.push_back({"GPU", "absent", "the driver sees none",
                     "Check nvidia-smi and CUDA_VISIBLE_DEVICES."});
  for (int Index = 0; Index < Count; ++Index) {
    CUdevice Device;
    char Name[256] = {};
    if (!D.DeviceGet(&Device, Index) &&
        !D.DeviceGetName(Name, sizeof(Name) - 1, Device))
      Found.push_back({"GPU", "ok", Name + (", " + deviceArch(Device).str())});
  }
}

static Finding checkFolder(const CacheFolder &Folder) {
  std::string Part = Folder.writable() ? "cache" : "read-only";
  std::string Remedy =
      Folder.writable()
          ? "Set JITSPEC_CACHE_DIR to a private folder that you can write."
          : "Check JITSPEC_CACHE_READONLY.";
  Expected<bool> Exists = Folder.check();
  if (!Exists)
    return {Part, "problem", toString(Exists.takeError()), Remedy};
  if (!*Exists && !Folder.writable())
    return {Part, "problem", Folder.root() + " does not exist", Remedy};
  if (Folder.writable())
    if (Error E = Folder.checkWritable())
      return {Part, "problem", toString(std::move(E)), Remedy};
  FolderStatistics Totals = statistics(Folder);
  return {Part, "ok",
          Folder.root() + ", " + counted(Totals.Entries, "entry", "entries") +
              ", " + formatBytes(Totals.Bytes)};
}

static void checkCache(const Settings &Config, Findings &Found) {
  std::string Trouble;
  auto Note = [&](const std::string &Text) { Trouble = Text; };
  Cache Store(Config, Note);
  for (const CacheFolder &Folder : Store.folders())
    Found.push_back(checkFolder(Folder));
  if (Config.Remote.empty())
    return;
  RemoteCache Remote(Config, Store.writableFolder(), Note);
  if (Remote.ping())
    Found.push_back({"remote", "ok", Remote.server()});
  else
    Found.push_back(
        {"remote", "problem", Trouble, "Check JITSPEC_REMOTE and the server."});
}

static Expected<ExitStatus> run(Session &S) {
  // The programs that are run here need not see the password in it.
  unsetenv("JITSPEC_REMOTE");
  Findings Found;
  checkOwnParts(S.Config, Found);
  checkToolkit(S.Config, Found);
  checkDevices(S.Config, Found);
  checkCache(S.Config, Found);

  json::Array Records;
  for (const Finding &F : Found) {
    Records.push_back(json::Object{{"part", F.Part},
                                   {"status", F.Status},
                                   {"detail", encode(F.Detail)},
                                   {"remedy", F.Remedy}});
    if (Json)
      continue;
    S.Out << formatv("{0,-10} {1,-8} {2}\n", F.Part, F.Status,
                     printable(F.Detail));
    if (!F.Remedy.empty())
      S.Out.indent(20) << F.Remedy << '\n';
  }
  if (Json)
    S.printJson(std::move(Records));
  return any_of(Found, [](const Finding &F) { return F.Status == "problem"; })
             ? No
             : Done;
}
