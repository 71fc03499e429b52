// Fills a table of function pointers from a library that is opened at run time,
// so that jitspec starts where the library is not installed. LLVM's
// DynamicLibrary would show the library's symbols to the whole process.

#ifndef JITSPEC_SUPPORT_SHAREDLIBRARY_H
#define JITSPEC_SUPPORT_SHAREDLIBRARY_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

class SharedLibrary {
public:
  /// The library stays open for good.
  explicit SharedLibrary(const std::string &Path);

  bool isOpen() const { return Handle != nullptr; }

  /// Leaves \p Member as it is if there is no such function.
  template <class Function> void bind(Function *&Member, const char *Name) {
    if (void *Address = find(Name))
      Member = reinterpret_cast<Function *>(Address);
  }

  /// Fails if the library could not be opened, or lacks a function.
  llvm::Error check() const;

private:
  void *find(const char *Name);
  void noteFailure();

  void *Handle;
  std::string FirstFailure;
};

} // namespace jitspec

#endif
