// Records the user's headers that a compile reads, so that a cached body is not
// used once one has changed.

#ifndef JITSPEC_COMPILER_INCLUDEDHEADERS_H
#define JITSPEC_COMPILER_INCLUDEDHEADERS_H

#include "Bodies.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitspec {

class IncludedHeaders {
public:
  /// Returns its text, if it is new and can be read.
  llvm::StringRef noteHeader(llvm::StringRef Path);

  /// For a compiler that does not say what it read: takes all that it could
  /// have. Each of the \p Options has its value joined to it.
  void noteCandidates(llvm::StringRef Source,
                      llvm::ArrayRef<std::string> Options);

  /// Whether the compiler may have read other text than was hashed.
  bool changedMeanwhile() const;

  std::vector<IncludedFile> Files;

private:
  void noteIncludes(llvm::StringRef Text, llvm::StringRef Folder);
  void noteQuotedName(llvm::StringRef Line, llvm::StringRef Folder);

  llvm::sys::TimePoint<> Start = std::chrono::system_clock::now();
  std::vector<std::string> SearchPath;
  llvm::StringSet<> Searched;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Texts;
};

} // namespace jitspec

#endif
