// Gets an entry at the least cost to everyone: from the cache, else from the
// remote cache, else by compiling it. Of all who want one key, a lease picks
// one per folder and a claim picks one per server; the rest wait for the
// result. The one who compiles first takes one of the machine's slots.

#ifndef JITSPEC_WORKER_SUPPLIER_H
#define JITSPEC_WORKER_SUPPLIER_H

#include "Lease.h"
#include "RemoteCache.h"
#include "WorkerMessages.h"

namespace jitspec {

struct Supply {
  Entry Result;
  Origin From;
};

class Supplier {
public:
  using Maker = llvm::function_ref<llvm::Expected<Entry>()>;

  Supplier(const Settings &Config, bool Background,
           const Cache::WarningHandler &Warn);

  llvm::Expected<Supply> supply(const std::string &Key, Maker Make);

private:
  llvm::Expected<Supply> fetchOrMake(const std::string &Key, Maker Make);
  llvm::Expected<Entry> makeInSlot(Maker Make);
  void keep(const Entry &E);

  const Settings &Config;
  bool Background;
  Cache::WarningHandler Warn;
  std::chrono::milliseconds Patience;
  Cache Store;
  RemoteCache Remote;
};

} // namespace jitspec

#endif
