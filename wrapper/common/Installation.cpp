#include "Installation.h"
#include "Errors.h"
#include "InstallPrefix.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace jitspec;

Installation::Installation() : Program(ownFile()), Prefix(installPrefix()) {}

std::string Installation::at(StringRef Relative) const {
  return (Prefix + "/" + Relative).str();
}

std::string Installation::llvmTool(StringRef Name) {
  return (llvmToolFolder() + "/" + Name).str();
}

/// 13 for CUDA 13.0, or 0 if the toolkit has no headers.
static unsigned majorVersion(const Toolkit &Kit) {
  auto Header = MemoryBuffer::getFile(Kit.Root + "/include/cuda.h");
  if (!Header)
    return 0;
  StringRef Text = (*Header)->getBuffer().split("#define CUDA_VERSION ").second;
  unsigned Version = 0;
  return Text.consumeInteger(10, Version) ? 0 : Version / 1000;
}

Expected<Toolkit> jitspec::findBuildToolkit(StringRef Root) {
  constexpr const char *Advice =
      "; name a CUDA 13 toolkit with --cuda-path=DIR or $CUDA_PATH";
  Expected<Toolkit> Kit = Toolkit::find(Root);
  if (!Kit)
    return makeError(toString(Kit.takeError()) + Advice);
  if (Kit->Root.empty())
    return makeError(Twine("cannot find a CUDA toolkit") + Advice);

  unsigned Major = majorVersion(*Kit);
  if (!Major || Kit->Ptxas.empty() || Kit->Libdevice.empty())
    return makeError("the CUDA toolkit at '" + Kit->Root +
                     "' lacks ptxas, libdevice or its headers" + Advice);
  if (Major < 13)
    return makeError("the toolkit at '" + Kit->Root + "' is CUDA " +
                     Twine(Major) + Advice);
  return Kit;
}

std::string jitspec::libraryFolder(const Toolkit &Kit) {
  std::string Folder = Kit.Root + "/lib64";
  return sys::fs::is_directory(Folder) ? Folder : Kit.Root + "/lib";
}
