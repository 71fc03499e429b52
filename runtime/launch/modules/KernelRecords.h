// Reads what a module's manifest says of its kernels. Once a program has used
// several, the clerk reads the others before their first launches need them.

#ifndef JITSPEC_LAUNCH_KERNELRECORDS_H
#define JITSPEC_LAUNCH_KERNELRECORDS_H

#include "Clerk.h"
#include "Manifest.h"
#include "llvm/ADT/StringMap.h"

namespace jitspec {

class Module;

/// The clerk must have been drained before the module is unloaded.
class KernelRecords {
public:
  KernelRecords(Module &Owner, Clerk &Chores) : Owner(Owner), Chores(Chores) {}

  std::optional<KernelInfo> find(const BitcodeImage &Image,
                                 llvm::StringRef Name);

private:
  void readAhead(const BitcodeImage &Image);

  Module &Owner;
  Clerk &Chores;
  std::mutex Mutex;
  unsigned Uses = 0;
  /// Each is empty once it has been asked for.
  llvm::StringMap<std::optional<KernelInfo>> Records;
};

} // namespace jitspec

#endif
