#include "Toolkit.h"
#include "CudaVersion.h"
#include "Errors.h"
#include "InstallPrefix.h"
#include "SharedLibrary.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitspec {

static Toolkit lookIn(StringRef Root) {
  // conda keeps the programs in its prefix, and all else in this folder.
  constexpr StringLiteral Target = "/targets/x86_64-linux";
  if (!sys::fs::exists(Root + "/include/cuda.h") &&
      sys::fs::exists(Root + Target + "/include/cuda.h"))
    return lookIn((Root + Target).str());
  StringRef Programs = Root.ends_with(Target) ? "../../bin" : "bin";
  auto First = [&](std::initializer_list<StringRef> Folders, StringRef Name) {
    for (StringRef Folder : Folders) {
      SmallString<128> Path(Root);
      sys::path::append(Path, Folder, Name);
      if (sys::fs::exists(Path))
        return std::string(Path);
    }
    return std::string();
  };
  auto Library = [&](StringRef Name) { return First({"lib64", "lib"}, Name); };
  auto Versioned = [&](StringRef Name) {
    for (CudaVersion Version : CudaMajors)
      if (std::string Path = Library(Version.library(Name)); !Path.empty())
        return Path;
    return std::string();
  };
  return {Root.str(),
          First({"bin", Programs}, "ptxas"),
          First({"bin", Programs}, "nvlink"),
          Versioned("nvJitLink"),
          Versioned("nvrtc"),
          Library("libcudadevrt.a"),
          First({"nvvm/libdevice"}, "libdevice.10.bc"),
          First({""}, "include")};
}

static bool hasAssembler(const Toolkit &Kit) {
  return !Kit.Ptxas.empty() || !Kit.NvJitLink.empty();
}

/// Environments hold stubs of the library for linking against. It is loaded to
/// find out only if it would be the one to assemble.
static bool canAssemble(const Toolkit &Kit) {
  if (!Kit.Ptxas.empty() && sys::fs::can_execute(Kit.Ptxas))
    return true;
  if (Kit.NvJitLink.empty())
    return false;
  int (*Version)(unsigned *, unsigned *) = nullptr;
  SharedLibrary(Kit.NvJitLink).bind(Version, "nvJitLinkVersion");
  unsigned Major = 0, Minor = 0;
  return Version && Version(&Major, &Minor) == 0 && Major;
}

/// The toolkit of the ptxas on $PATH, or nothing.
static std::string rootOnPath() {
  SmallString<128> Real;
  ErrorOr<std::string> Ptxas = sys::findProgramByName("ptxas");
  if (!Ptxas || sys::fs::real_path(*Ptxas, Real))
    return "";
  return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

Expected<Toolkit> Toolkit::find(StringRef Root) {
  if (!Root.empty()) {
    if (Toolkit Kit = lookIn(Root); hasAssembler(Kit))
      return Kit;
    return makeError("'" + Root +
                     "' is not a CUDA toolkit: it has neither bin/ptxas nor "
                     "libnvJitLink.so");
  }
  for (const std::string &Candidate :
       {sys::Process::GetEnv("CUDA_PATH").value_or(""),
        sys::Process::GetEnv("CUDA_HOME").value_or(""),
        isSelfContained() ? rootOnPath() : JITSPEC_CUDA_ROOT,
        std::string("/usr/local/cuda")})
    if (!Candidate.empty())
      if (Toolkit Kit = lookIn(Candidate); canAssemble(Kit))
        return Kit;
  std::string Last = rootOnPath();
  return Last.empty() ? Toolkit() : lookIn(Last);
}

} // namespace jitspec
