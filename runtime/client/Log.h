// All that the runtime prints: whole lines on stderr, past the program's stdio.

#ifndef JITSPEC_CLIENT_LOG_H
#define JITSPEC_CLIENT_LOG_H

#include "Settings.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include <mutex>

namespace jitspec {

class Log {
public:
  void setLevel(LogLevel NewLevel) { Level = NewLevel; }
  bool wantsInfo() const { return Level >= LogLevel::Info; }
  void info(const llvm::Twine &Message) const;
  /// For `jitspec tune`, whose user is waiting.
  void progress(const llvm::Twine &Message) const;

  /// Prints nothing if there has been a warning for \p Cause.
  void warn(llvm::StringRef Cause, const llvm::Twine &Message);
  void warn(const std::string &Message) { warn(Message, Message); }

private:
  LogLevel Level = LogLevel::Warning;
  std::mutex Mutex;
  llvm::StringSet<> Causes;
};

} // namespace jitspec

#endif
