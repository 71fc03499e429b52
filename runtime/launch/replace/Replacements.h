// The supplied code that is in force: new bodies of replaceable functions, and
// the functions behind run-time pointers.
//
// Such a pointer is only a token. A launch turns it into a direct call, since a
// real device function pointer means nothing outside its own module.

#ifndef JITSPEC_LAUNCH_REPLACEMENTS_H
#define JITSPEC_LAUNCH_REPLACEMENTS_H

#include "SuppliedCode.h"
#include <atomic>
#include <memory>

namespace jitspec {

/// Names a replaceable function in the whole program.
struct FunctionID {
  std::string Name;       ///< Mangled.
  std::string ModuleHash; ///< Only for a static function.

  static FunctionID of(const ReplaceableInfo &Function,
                       const ModuleInfo &Module) {
    return {Function.Name, Function.Local ? Module.Hash : ""};
  }
  auto operator<=>(const FunctionID &) const = default;
};

class Replacements {
public:
  using Code = std::shared_ptr<SuppliedCode>;

  /// Null restores the default body.
  void set(const FunctionID &Function, Code Body);
  /// In the order of ModuleInfo::Replaceables, as if \p Planned were set too.
  std::vector<Code> activeIn(const ModuleInfo &Module,
                             std::map<FunctionID, Code> Planned = {});
  /// Counts the changes; 0 while there has been none.
  uint64_t epoch() const { return Epoch.load(std::memory_order_acquire); }

  uint64_t addPointer(Code Body);
  bool removePointer(uint64_t Token);
  /// Null if the token has been released.
  Code pointee(uint64_t Token);
  bool hasHadPointers() const { return isToken(TokenBase + 1); }
  /// Whether \p Value is a token that was given out at some time.
  bool isToken(uint64_t Value) const {
    return Value > TokenBase &&
           Value <= LastToken.load(std::memory_order_acquire);
  }

private:
  /// Far from any address, small integer or ordinary double.
  static constexpr uint64_t TokenBase = 0x7ff6'a73f'0000'0000;

  std::mutex Mutex;
  std::map<FunctionID, Code> Bodies;
  std::map<uint64_t, Code> Pointers;
  std::atomic<uint64_t> Epoch = 0, LastToken = TokenBase;
};

} // namespace jitspec

#endif
