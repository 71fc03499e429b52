// Hashes the part of a module that some globals reach.

#ifndef JITSPEC_PLUGIN_CONTENTHASHER_H
#define JITSPEC_PLUGIN_CONTENTHASHER_H

#include "DeviceModule.h"
#include "llvm/ADT/StringMap.h"

namespace jitspec {

class ContentHasher {
public:
  /// Takes a snapshot of \p M.
  explicit ContentHasher(const llvm::Module &M);

  /// Covers no name of a definition; \p Salt must hold those that matter.
  std::string hash(llvm::ArrayRef<llvm::GlobalValue *> Roots,
                   llvm::StringRef Salt) const;

private:
  /// A global, type, attribute group or metadata node.
  struct Entity {
    uint64_t Digest[2] = {}; ///< Of its text, less the references.
    std::vector<unsigned> References;
  };

  unsigned entityNamed(llvm::StringRef Name);
  void define(llvm::StringRef Name, llvm::StringRef Text);

  llvm::StringMap<unsigned> Index;
  std::vector<Entity> Entities;
};

} // namespace jitspec

#endif
