// Records the user's headers that a compile reads, and the places where it
// found none, so that a cached body is not used once either has changed.

#ifndef JITSPEC_COMPILER_INCLUDEDHEADERS_H
#define JITSPEC_COMPILER_INCLUDEDHEADERS_H

#include "Bodies.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"

namespace jitspec {

/// Each of the options has its value joined to it.
class IncludedHeaders {
public:
  /// For a compiler that says which \p Headers it read.
  void noteRead(llvm::StringRef Source, llvm::ArrayRef<std::string> Options,
                llvm::ArrayRef<llvm::StringRef> Headers);

  /// For one that does not: takes all that it could have.
  void noteCandidates(llvm::StringRef Source,
                      llvm::ArrayRef<std::string> Options);

  /// Whether the compiler may have read other text than was hashed.
  bool changedMeanwhile() const;

  std::vector<IncludedFile> Files;

private:
  void noteSource(llvm::StringRef Source, llvm::ArrayRef<std::string> Options);
  void noteHeader(llvm::StringRef Path);
  void noteIncludes(llvm::StringRef Text, llvm::StringRef Folder);
  void noteQuotedName(llvm::StringRef Line, llvm::StringRef Folder,
                      bool IsInclude);
  bool lookAt(llvm::StringRef Path);

  llvm::sys::TimePoint<> Start = std::chrono::system_clock::now();
  bool TakesCandidates = false;
  std::vector<std::string> SearchPath;
  /// Whether there was a file at each path.
  llvm::StringMap<bool> LookedAt;
  llvm::StringSet<> Noted, Searched;
};

} // namespace jitspec

#endif
