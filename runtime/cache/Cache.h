// The store of compiled code and of profiles. Any fault in it is a miss.

#ifndef JITSPEC_CACHE_CACHE_H
#define JITSPEC_CACHE_CACHE_H

#include "Request.h"
#include "Settings.h"
#include <functional>
#include <optional>

namespace jitspec {

/// Safe to use from many threads and processes at once.
class Cache {
public:
  /// Receives trouble that the user should hear of; the same text may repeat.
  using WarningHandler = std::function<void(const std::string &)>;

  Cache(const Settings &Config, WarningHandler Warn);

  /// On the path of a first launch, so it must be quick.
  std::optional<CompiledCode> find(llvm::StringRef Key) const;

  /// Profiles are JSON text that the cache does not look into.
  std::optional<std::string> readProfile(llvm::StringRef Key) const;
  std::vector<std::string> readAllProfiles() const;

  /// Replaces a profile by what \p Merge makes of the stored one.
  llvm::Error updateProfile(
      llvm::StringRef Key,
      llvm::function_ref<std::string(std::optional<std::string>)> Merge) const;
};

} // namespace jitspec

#endif
