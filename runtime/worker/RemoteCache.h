// Shares entries, and the right to compile them, through a Redis server. The
// server is a convenience: its first fault gives a warning, and from then on
// every call returns at once as if the server were empty.

#ifndef JITSPEC_WORKER_REMOTECACHE_H
#define JITSPEC_WORKER_REMOTECACHE_H

#include "Cache.h"
#include "RedisConnection.h"
#include <mutex>

namespace jitspec {

/// Safe to use from several threads. Does nothing without JITSPEC_REMOTE.
class RemoteCache {
public:
  /// A timeout is noted in \p Local, so that the next workers do not repeat it.
  RemoteCache(const Settings &Config, const CacheFolder &Local,
              Cache::WarningHandler Warn);

  /// A damaged entry is a miss.
  std::optional<Entry> fetch(const std::string &Key);
  void publish(const Entry &E);

  /// False while another holds the claim. One that is not renewed expires.
  bool tryClaim(const std::string &Key);
  void renewClaim(const std::string &Key);
  void releaseClaim(const std::string &Key);

  /// Whether the server answers, even if it timed out a moment ago.
  bool ping();
  const std::string &server() const { return Server; }

private:
  RedisReply send(std::vector<std::string> Command);
  void giveUp(const std::string &Cause);

  const CacheFolder &Local;
  Cache::WarningHandler Warn;
  std::string Server, ClaimMilliseconds, Token;
  std::mutex Mutex;
  std::optional<RedisConnection> Connection;
  bool Contacted = false, Writable = true;
};

} // namespace jitspec

#endif
