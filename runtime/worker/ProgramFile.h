// Finds the device code in an executable, library, object, archive or
// fatbinary.

#ifndef JITSPEC_WORKER_PROGRAMFILE_H
#define JITSPEC_WORKER_PROGRAMFILE_H

#include "Fatbinary.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitspec {

/// One fatbinary: the code of a source file, or with -fgpu-rdc of a link.
struct EmbeddedModule {
  llvm::StringRef Bytes;
  std::vector<Image> Images;
};

class ProgramFile {
public:
  /// A file without device code is an error. Errors name the file.
  static llvm::Expected<ProgramFile> open(llvm::StringRef Path);

  const std::string &path() const { return Path; }
  llvm::ArrayRef<EmbeddedModule> modules() const { return Modules; }

private:
  llvm::Error scan(llvm::MemoryBufferRef Contents, bool InArchive);
  llvm::Error scanArchive(llvm::MemoryBufferRef Contents);
  llvm::Error scanObject(llvm::MemoryBufferRef Contents);
  llvm::Error scanFatbinaries(llvm::StringRef Bytes);

  std::string Path;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
  std::vector<EmbeddedModule> Modules;
  bool HasUnlinkedCode = false;
};

} // namespace jitspec

#endif
