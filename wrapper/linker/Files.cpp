#include "Files.h"
#include "FileIO.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace jitspec;

Intermediates::~Intermediates() {
  for (const std::string &Path : Temporary)
    consumeError(errorCodeToError(sys::fs::remove(Path)));
}

Expected<std::string> Intermediates::write(StringRef Suffix, StringRef Bytes) {
  SmallString<128> Path({Output, ".", Suffix});
  if (!Keep) {
    if (std::error_code EC =
            sys::fs::createTemporaryFile("jitspec", Suffix, Path))
      return createStringError(EC, "cannot create a temporary file: " +
                                       EC.message());
    sys::RemoveFileOnSignal(Path);
    Temporary.emplace_back(Path);
  }
  if (Error E = writeWholeFile(Path.str().str(), Bytes))
    return E;
  return Path.str().str();
}

Error Intermediates::show(const Twine &Suffix, StringRef Bytes) {
  return Keep ? write(Suffix.str(), Bytes).takeError() : Error::success();
}
