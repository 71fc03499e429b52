// Reading a profile takes about as long as loading its kernel does, and a
// program with a hundred kernels would feel that. So a thread reads them while
// the program sets itself up.

#ifndef JITSPEC_CLIENT_READAHEAD_H
#define JITSPEC_CLIENT_READAHEAD_H

#include "Cache.h"
#include "Profile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <chrono>
#include <mutex>

namespace jitspec {

class ReadAhead {
public:
  explicit ReadAhead(const Cache &Store) : Store(Store) {}

  /// Has a thread call read(), if there are enough \p Kernels to repay it. This
  /// object must never be destroyed then.
  void start(std::vector<std::string> Kernels);
  /// Reads the profiles of the kernels with these names, in that order.
  void read(llvm::ArrayRef<std::string> Kernels);

  /// The stored profile, unless there is none that can be read. Never waits for
  /// the thread. Only the first call for a key may give what was read ahead.
  std::optional<Profile> take(const std::string &Key);

private:
  using Clock = std::chrono::steady_clock;

  const Cache &Store;
  std::mutex Mutex;
  Clock::time_point Expires;
  llvm::StringSet<> Taken;
  /// Of the names of the kernels that were looked for, as in Profile::key().
  llvm::StringSet<> Prefixes;
  /// All that were listed with those. Each is empty until it has been read.
  llvm::StringMap<std::optional<Profile>> Listed;
};

/// A profile that cannot be read is begun again.
std::optional<Profile> parseProfile(const std::optional<std::string> &Text);

} // namespace jitspec

#endif
