#include "SharedLibrary.h"
#include "Errors.h"
#include <dlfcn.h>

using namespace llvm;

namespace jitspec {

SharedLibrary::SharedLibrary(const std::string &Path)
    : Handle(dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (!Handle)
    noteFailure();
}

/// Also clears the loader's message, which is not the program's to find.
void SharedLibrary::noteFailure() {
  const char *Message = dlerror();
  if (FirstFailure.empty())
    FirstFailure = Message ? Message : "a symbol is null";
}

void *SharedLibrary::find(const char *Name) {
  void *Address = Handle ? dlsym(Handle, Name) : nullptr;
  if (Handle && !Address)
    noteFailure();
  return Address;
}

Error SharedLibrary::check() const {
  return FirstFailure.empty() ? Error::success() : makeError(FirstFailure);
}

} // namespace jitspec
