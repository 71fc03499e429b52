// The options with which `cache add` and `cache has` describe a source, so that
// both arrive at the same key.

#ifndef JITSPEC_UTILS_SOURCEOPTIONS_H
#define JITSPEC_UTILS_SOURCEOPTIONS_H

#include "Command.h"

namespace jitspec {

class SourceOptions {
public:
  /// Adds the options to \p Owner.
  explicit SourceOptions(Command &Owner);

  /// A cubin, CUDA source (by its extension) or PTX. Nothing for other files.
  static llvm::Expected<std::optional<Language>>
  languageOf(const std::string &Path);

  /// Without \p GPU, a cubin has its own arch and PTX that of its .target.
  llvm::Expected<SourceRequest> read(const std::string &Path,
                                     const llvm::cl::opt<Arch> &GPU) const;

private:
  llvm::cl::list<std::string> Options, Headers, Expressions;
};

} // namespace jitspec

#endif
