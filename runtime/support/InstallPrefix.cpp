#include "InstallPrefix.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <link.h>

using namespace llvm;

namespace jitspec {

/// Not by dladdr, whose lock a library's constructor may hold as it waits for
/// us.
static std::string loadedName() {
  std::string Name;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Result) {
        auto Offset =
            reinterpret_cast<ElfW(Addr)>(&ownFile) - Object->dlpi_addr;
        for (const ElfW(Phdr) &Segment :
             ArrayRef(Object->dlpi_phdr, Object->dlpi_phnum))
          if (Segment.p_type == PT_LOAD &&
              Offset - Segment.p_vaddr < Segment.p_memsz)
            *static_cast<std::string *>(Result) = Object->dlpi_name;
        return 0;
      },
      &Name);
  return Name.empty() ? "/proc/self/exe" : Name;
}

std::string ownFile() {
  std::string Name = loadedName();
  SmallString<256> Real;
  return sys::fs::real_path(Name, Real) ? Name : std::string(Real);
}

std::string installPrefix() {
  std::string File = ownFile();
  StringRef Folder = sys::path::parent_path(File);
  // A wheel has no symbolic links, but copies of programs in the last two.
  for (StringRef Deeper :
       {"/libexec/jitspec", "/lib/jitspec/bin", "/lib/jitspec/ld"})
    if (Folder.consume_back(Deeper))
      return Folder.str();
  return sys::path::parent_path(Folder).str();
}

static std::string packagedLLVM() {
  return installPrefix() + "/lib/jitspec/llvm/bin";
}

bool isSelfContained() { return sys::fs::is_directory(packagedLLVM()); }

std::string llvmToolFolder() {
  return isSelfContained() ? packagedLLVM() : JITSPEC_LLVM_BIN_DIR;
}

} // namespace jitspec
