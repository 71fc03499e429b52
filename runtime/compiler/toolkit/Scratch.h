// A temporary folder in which outside programs are run.

#ifndef JITSPEC_COMPILER_SCRATCH_H
#define JITSPEC_COMPILER_SCRATCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace jitspec {

class Scratch {
public:
  static llvm::Expected<std::unique_ptr<Scratch>> create();
  ~Scratch();

  std::string path(const llvm::Twine &Name) const;
  /// Returns the file's path.
  llvm::Expected<std::string> write(const llvm::Twine &Name,
                                    llvm::StringRef Bytes) const;
  llvm::Expected<std::string> read(const llvm::Twine &Name) const;

  struct Verdict {
    bool Accepted;
    std::string Log;
  };
  /// An error means that the program gave no verdict on its input: it could not
  /// start, was killed, or failed without a word.
  llvm::Expected<Verdict> run(llvm::ArrayRef<std::string> Command) const;

  /// For a process that is about to kill itself. Any thread may call it.
  static void removeAll();

private:
  explicit Scratch(llvm::StringRef Folder);
  std::string Folder;
};

} // namespace jitspec

#endif
