// A connection to Redis on which every exchange has a deadline. The timeouts of
// hiredis cover one read at a time, and not the lookup of a name, so a server
// that trickles could hold a caller for good. Each exchange therefore runs on a
// thread that the caller can walk away from.

#ifndef JITSPEC_WORKER_REDISCONNECTION_H
#define JITSPEC_WORKER_REDISCONNECTION_H

#include "RemoteAddress.h"
#include <chrono>
#include <memory>
#include <vector>

namespace jitspec {

struct RedisReply {
  enum Outcome : uint8_t {
    Value,
    Nil,
    Refused,  ///< The server said no to this command.
    Broken,   ///< No connection, or no login.
    TimedOut, ///< The connection must not be used again.
  } Kind;
  std::string Text; ///< The value or the cause; never holds the password.
};

class RedisConnection {
public:
  /// A \p Timeout of 0 is no limit.
  RedisConnection(RemoteAddress Address, std::chrono::milliseconds Timeout);

  /// Connects and logs in on first use.
  RedisReply exchange(std::vector<std::string> Command);

private:
  struct Session;
  std::shared_ptr<Session> Shared;
  std::chrono::milliseconds Timeout;
};

} // namespace jitspec

#endif
