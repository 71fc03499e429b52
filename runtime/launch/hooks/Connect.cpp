// Where the thunks of a link without wrappers come in. See Thunks.cpp.

#include "HookABI.h"
#include "Redirect.h"

using namespace jitspec;

extern "C" [[gnu::used]] HookFinder *connectLink(const Cudart &Runtime) {
  std::optional<LoadedObject> Link = LoadedObject::holding(&Runtime);
  bool Redirected = Link && redirect(*Link, Runtime.identity(),
                                     [](llvm::StringRef) { return true; });
  return Redirected ? nullptr : findHook;
}
static_assert(std::is_same_v<decltype(connectLink), Connector>);

// The ConnectNote.
asm(R"(
  .pushsection .note.jitspec, "a", @note
  .balign 4
  .long 8, 4, 1
  .asciz "jitspec"
  .long connectLink - .
  .popsection
)");
