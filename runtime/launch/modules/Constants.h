// Follows the contents of a module's __constant__ variables, for as long as
// every write is known. After the first that is not, a variable is lost for
// good.

#ifndef JITSPEC_LAUNCH_CONSTANTS_H
#define JITSPEC_LAUNCH_CONSTANTS_H

#include "Manifest.h"
#include "llvm/ADT/StringMap.h"
#include <atomic>
#include <mutex>

namespace jitspec {

class Module;

class Constants {
public:
  /// Numbers the contents that a variable has had. 0 is "unknown".
  using Version = uint32_t;

  /// Holds while the variable has certain contents.
  struct Watch {
    const std::atomic<Version> *Current = nullptr;
    Version Expected = 0;
    bool holds() const { return Current && *Current == Expected; }
  };

  Constants(const Module &Owner, const ModuleInfo *Info)
      : Owner(Owner), Info(Info) {}

  /// Contexts may or may not share their variables, so only one is followed.
  void useIn(uint64_t ContextSerial);

  /// Calls \p Copy, which returns whether it stored \p Bytes at \p Offset.
  void write(llvm::StringRef Name, size_t Offset, llvm::StringRef Bytes,
             llvm::function_ref<bool()> Copy);
  void lose(llvm::StringRef Name);
  void loseAll();

  std::optional<std::string> contents(llvm::StringRef Name);
  Watch watch(llvm::StringRef Name, llvm::StringRef Contents);

private:
  struct State {
    std::atomic<Version> Current = 0;
    std::vector<std::string> Versions;
    bool Lost = false;

    Version number(llvm::StringRef Contents);
    void lose() {
      Lost = true;
      Current = 0;
    }
  };
  State &state(llvm::StringRef Name);

  const Module &Owner;
  const ModuleInfo *Info;
  std::mutex Mutex;
  llvm::StringMap<State> States;
  std::optional<uint64_t> Context;
  bool AllLost = false;
};

} // namespace jitspec

#endif
