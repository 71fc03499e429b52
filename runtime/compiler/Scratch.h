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

  /// Returns what the program printed, which is also the message if it fails.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> Command) const;

private:
  explicit Scratch(llvm::StringRef Folder) : Folder(Folder) {}
  std::string Folder;
};

} // namespace jitspec

#endif
