// The options with which `cache list` and `cache export` choose entries.

#ifndef JITSPEC_UTILS_ENTRYFILTER_H
#define JITSPEC_UTILS_ENTRYFILTER_H

#include "Catalog.h"
#include "Command.h"

namespace jitspec {

class EntryFilter {
public:
  /// Adds the options to \p Owner.
  explicit EntryFilter(Command &Owner);

  /// Whether any option was given.
  bool isActive() const;
  llvm::Expected<std::vector<ListedEntry>> select(const Cache &Store) const;

private:
  llvm::cl::list<std::string> Keys;
  llvm::cl::opt<std::string> Kernel;
  llvm::cl::opt<Arch> GPU;
  llvm::cl::opt<Language> From;
  llvm::cl::opt<bool> Variants, Generic;
};

} // namespace jitspec

#endif
