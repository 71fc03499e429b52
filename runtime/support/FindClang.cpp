#include "FindClang.h"
#include "Errors.h"
#include "InstallPrefix.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

/// LLVM's findProgramByName would bring its signal handlers into the runtime.
std::string findProgram(StringRef Name) {
  if (Name.contains('/'))
    return sys::fs::can_execute(Name) ? Name.str() : "";
  for (StringRef Folder : split(StringRef(std::getenv("PATH")), ':'))
    if (std::string Path = (Folder + "/" + Name).str();
        !Folder.empty() && sys::fs::can_execute(Path))
      return Path;
  return "";
}

Expected<std::string> findClang(StringRef Setting) {
  if (Setting.equals_insensitive("none"))
    return "";
  if (!Setting.empty()) {
    if (std::string Path = findProgram(Setting); !Path.empty())
      return Path;
    return makeError("JITSPEC_CLANG: there is no program '" + Setting + "'");
  }
  std::string Own = findProgram(llvmToolFolder() + "/clang++");
  return Own.empty() ? findProgram("clang++-22") : Own;
}

} // namespace jitspec
