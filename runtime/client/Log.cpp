#include "Log.h"
#include "FileIO.h"
#include "llvm/ADT/StringExtras.h"
#include <unistd.h>

using namespace llvm;

namespace jitspec {

static void printLine(const Twine &Message) {
  std::string Line = "jitspec: " + StringRef(Message.str()).rtrim().str();
  for (char &C : Line)
    if (isASCII(C) && !isPrint(C))
      C = ' ';
  Line += '\n';
  int Before = errno;
  writeFully(STDERR_FILENO, Line);
  errno = Before;
}

void Log::info(const Twine &Message) const {
  if (wantsInfo())
    printLine(Message);
}

void Log::progress(const Twine &Message) const {
  if (Level >= LogLevel::Warning)
    printLine(Message);
}

void Log::warn(StringRef Cause, const Twine &Message) {
  std::lock_guard Lock(Mutex);
  if (Level >= LogLevel::Warning && Causes.insert(Cause).second)
    printLine("warning: " + Message);
}

} // namespace jitspec
