#include "Installation.h"
#include "Errors.h"
#include "InstallPrefix.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace jitspec;

Installation::Installation() : Program(ownFile()), Prefix(installPrefix()) {}

std::string Installation::at(StringRef Relative) const {
  return (Prefix + "/" + Relative).str();
}

std::string Installation::llvmTool(StringRef Name) {
  return (llvmToolFolder() + "/" + Name).str();
}

Expected<Toolkit> jitspec::findBuildToolkit(StringRef Root) {
  std::string Advice = ("; name a toolkit of " + SupportedCuda +
                        " with --cuda-path=DIR or $CUDA_PATH")
                           .str();
  Expected<Toolkit> Kit = Toolkit::find(Root);
  if (!Kit)
    return makeError(toString(Kit.takeError()) + Advice);
  if (Kit->Root.empty())
    return makeError("cannot find a CUDA toolkit" + Advice);

  std::optional<CudaVersion> Version = CudaVersion::ofToolkit(Kit->Root);
  if (!Version || Kit->Ptxas.empty() || Kit->Libdevice.empty())
    return makeError("the CUDA toolkit at '" + Kit->Root +
                     "' lacks ptxas, libdevice or its headers" + Advice);
  if (!Version->isSupported())
    return makeError("the toolkit at '" + Kit->Root + "' is CUDA " +
                     Version->str() + Advice);
  return Kit;
}

CudaVersion jitspec::versionOfToolkit(StringRef Root) {
  std::optional<Toolkit> Kit = expectedToOptional(Toolkit::find(Root));
  std::optional<CudaVersion> Version =
      Kit ? CudaVersion::ofToolkit(Kit->Root) : std::nullopt;
  return Version && Version->isSupported() ? *Version : CudaMajors[0];
}

std::string jitspec::libraryFolder(const Toolkit &Kit) {
  std::string Folder = Kit.Root + "/lib64";
  return sys::fs::is_directory(Folder) ? Folder : Kit.Root + "/lib";
}
