// The JITSPEC_* environment variables. Settings.def is their one table.

#ifndef JITSPEC_FORMAT_SETTINGS_H
#define JITSPEC_FORMAT_SETTINGS_H

#include "Recipe.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace jitspec {

enum class Policy : uint8_t { Off, Mismatch, Adaptive, Always, Frozen };
llvm::ArrayRef<llvm::StringLiteral> enumNames(Policy);

/// Whether it times kernels and writes profiles.
inline bool learns(Policy Mode) {
  return Mode == Policy::Mismatch || Mode == Policy::Adaptive;
}

enum class LogLevel : uint8_t { Off, Warning, Info };
llvm::ArrayRef<llvm::StringLiteral> enumNames(LogLevel);

enum class AssemblerChoice : uint8_t { Auto, Ptxas, NvJitLink, Driver };
llvm::ArrayRef<llvm::StringLiteral> enumNames(AssemblerChoice);

/// Written as a number with an optional K, M, G or T, each a factor of 1024.
struct ByteCount {
  uint64_t Bytes = 0;
};

/// Written as a number above 0 with an optional %, or as `unlimited`.
struct TimeBudget {
  std::optional<double> Percent; ///< Infinite if unlimited; none if not set.
};

std::optional<uint64_t> parseByteCount(llvm::StringRef Text);

struct Settings {
#define SETTING(Name, Type, Member, Default, Help) Type Member{};
#include "Settings.def"

  /// A wrong value gives one call of \p Warn, and the default applies.
  static Settings
  fromEnvironment(llvm::function_ref<void(const std::string &)> Warn);
};

/// Every setting with its valid values, default and meaning.
std::string settingsHelp();

} // namespace jitspec

#endif
