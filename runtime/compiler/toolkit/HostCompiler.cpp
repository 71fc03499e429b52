#include "HostCompiler.h"
#include "FindClang.h"
#include "InstallPrefix.h"
#include "Scratch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitspec {

std::string defaultHostCompiler() {
  return isSelfContained() ? findProgram("g++") : "";
}

std::vector<std::string> libraryOptionsOf(const std::string &Path) {
  auto Folder = expectedToOptional(Scratch::create());
  if (!Folder)
    return {};
  auto Ask = [&](const char *Question) {
    auto Verdict = expectedToOptional((*Folder)->run({Path, Question}));
    return Verdict && Verdict->Accepted ? StringRef(Verdict->Log).trim().str()
                                        : "";
  };
  std::vector<std::string> Options;
  std::string Libgcc = Ask("-print-libgcc-file-name");
  if (std::string Install = sys::path::parent_path(Libgcc).str();
      sys::fs::exists(Install + "/crtbegin.o"))
    Options.push_back("--gcc-install-dir=" + Install);
  if (std::string Root = Ask("-print-sysroot"); sys::fs::is_directory(Root))
    Options.push_back("--sysroot=" + Root);
  else if (!Options.empty())
    // conda's clang is configured with one, which does not fit this GCC.
    Options.emplace_back("--sysroot=");
  return Options;
}

} // namespace jitspec
