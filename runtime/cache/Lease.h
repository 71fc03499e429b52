// A lock that works on NFS and outlives no one. flock() may be local to a node,
// and a stopped process keeps it for good. A lease is instead a file made with
// O_EXCL, which its holder keeps rewriting. A waiter that sees no change for a
// while, by its own clock, takes over by making the next generation of the
// file, so only one waiter wins. Leases save work; no result depends on them.

#ifndef JITSPEC_CACHE_LEASE_H
#define JITSPEC_CACHE_LEASE_H

#include "CacheFolder.h"
#include <chrono>

namespace jitspec {

class Lease {
public:
  using Clock = std::chrono::steady_clock;

  /// \p Patience is how long a holder may go without renew().
  Lease(const CacheFolder &Folder, llvm::StringRef Name,
        Clock::duration Patience);
  Lease(const Lease &) = delete;
  ~Lease();

  /// False while another holds it. Also true, with nothing held, if the folder
  /// cannot hold leases: the caller then goes ahead on its own.
  bool tryAcquire();
  /// Polls until it is acquired or \p Deadline has passed.
  bool acquireBy(Clock::time_point Deadline);

  void renew();

private:
  std::string path(unsigned Number) const;
  bool holderIsGone(llvm::StringRef Contents);

  std::string Stem; ///< Empty if the folder is unusable.
  mode_t Mode = 0;
  Clock::duration Patience;

  int FD = -1;
  unsigned Generation = 0;

  std::string LastSeen;
  Clock::time_point LastChange;
};

/// The same for all processes of one running kernel, and for no others.
std::string machineName();

} // namespace jitspec

#endif
