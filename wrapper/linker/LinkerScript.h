// What a linker script adds to a link's inputs. The rest of it is the host
// linker's business, and so are its errors.

#ifndef JITSPEC_WRAPPER_LINKERSCRIPT_H
#define JITSPEC_WRAPPER_LINKERSCRIPT_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace jitspec {

struct ScriptItem {
  enum KindType : uint8_t {
    File,    ///< Of INPUT, GROUP, AS_NEEDED, STARTUP or INCLUDE.
    Library, ///< Written there as -lName.
    Folder,  ///< Of SEARCH_DIR.
    Symbol,  ///< Of EXTERN or ENTRY.
  } Kind;
  llvm::StringRef Name;
};

/// In the script's order.
std::vector<ScriptItem> readLinkerScript(llvm::StringRef Text);

} // namespace jitspec

#endif
