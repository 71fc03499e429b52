#include "RemoteCache.h"
#include <unistd.h>

using namespace llvm;

namespace jitspec {

/// How long a server that timed out is left alone.
constexpr time_t BackOffSeconds = 300;
constexpr const char *NoAnswer = "it did not answer in time";

static std::string entryName(const std::string &Key) {
  return "jitspec:entry:" + Key;
}

static std::string claimName(const std::string &Key) {
  return "jitspec:claim:" + Key;
}

/// Named like a lease, so that it is cleaned up with them.
static std::string timeoutNote(const CacheFolder &Local, StringRef Server) {
  return Local.root() + "/locks/" + contentHash("timeout " + Server.str()) +
         ".0";
}

RemoteCache::RemoteCache(const Settings &Config, const CacheFolder &Local,
                         Cache::WarningHandler Warn)
    : Local(Local), Warn(std::move(Warn)),
      ClaimMilliseconds(
          std::to_string(uint64_t(std::max(Config.LockTimeout, 1U)) * 1000)),
      Token(randomToken()) {
  if (Config.Remote.empty())
    return;
  Expected<RemoteAddress> Address = RemoteAddress::parse(Config.Remote);
  if (!Address) {
    this->Warn(toString(Address.takeError()));
    return;
  }
  Server = Address->str();
  Connection.emplace(std::move(*Address),
                     std::chrono::milliseconds(Config.RemoteTimeout));
}

void RemoteCache::giveUp(const std::string &Cause) {
  Connection.reset();
  Warn("not using the remote cache at " + Server + ": " + Cause);
}

RedisReply RemoteCache::send(std::vector<std::string> Command) {
  std::lock_guard Lock(Mutex);
  struct stat Note;
  if (Connection && !std::exchange(Contacted, true) &&
      !stat(timeoutNote(Local, Server).c_str(), &Note) &&
      std::abs(time(nullptr) - Note.st_mtime) < BackOffSeconds)
    giveUp(NoAnswer);
  bool Writes = Command[0] != "GET" && Command[0] != "PING";
  if (!Connection || (Writes && !Writable))
    return {RedisReply::Broken};

  RedisReply Reply = Connection->exchange(std::move(Command));
  if (Reply.Kind == RedisReply::TimedOut) {
    giveUp(NoAnswer);
    if (!errorToBool(Local.prepare("locks").takeError()))
      consumeError(writeWholeFile(timeoutNote(Local, Server), Server));
  } else if (Reply.Kind == RedisReply::Broken) {
    giveUp(Reply.Text);
  } else if (Reply.Kind == RedisReply::Refused && !Writes) {
    giveUp("it answered " + Reply.Text);
  } else if (Reply.Kind == RedisReply::Refused) {
    // A replica, a full server or an account that may only read.
    Writable = false;
    Warn("not adding to the remote cache at " + Server + ": it answered " +
         Reply.Text);
  }
  return Reply;
}

std::optional<Entry> RemoteCache::fetch(const std::string &Key) {
  RedisReply Reply = send({"GET", entryName(Key)});
  if (Reply.Kind != RedisReply::Value)
    return std::nullopt;
  std::optional<Entry> Found = expectedToOptional(decodeEntry(Reply.Text));
  return Found && Found->Summary.Key == Key ? Found : std::nullopt;
}

void RemoteCache::publish(const Entry &E) {
  if (!Server.empty())
    send({"SET", entryName(E.Summary.Key), encodeEntry(E)});
}

bool RemoteCache::tryClaim(const std::string &Key) {
  return send({"SET", claimName(Key), Token, "NX", "PX", ClaimMilliseconds})
             .Kind != RedisReply::Nil;
}

void RemoteCache::renewClaim(const std::string &Key) {
  if (send({"GET", claimName(Key)}).Text == Token)
    send({"PEXPIRE", claimName(Key), ClaimMilliseconds});
}

void RemoteCache::releaseClaim(const std::string &Key) {
  if (send({"GET", claimName(Key)}).Text == Token)
    send({"DEL", claimName(Key)});
}

bool RemoteCache::ping() {
  unlink(timeoutNote(Local, Server).c_str());
  return send({"PING"}).Kind == RedisReply::Value;
}

} // namespace jitspec
