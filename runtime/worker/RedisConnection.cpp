#include "RedisConnection.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>
#include <fcntl.h>
#include <future>
#include <hiredis/hiredis.h>
#include <thread>

using namespace llvm;

namespace jitspec {

struct RedisConnection::Session {
  RemoteAddress Address;
  std::unique_ptr<redisContext, decltype(&redisFree)> Context{nullptr,
                                                              redisFree};

  RedisReply connect();
  RedisReply send(const std::vector<std::string> &Command) const;
};

RedisReply
RedisConnection::Session::send(const std::vector<std::string> &Command) const {
  std::vector<const char *> Words;
  std::vector<size_t> Sizes;
  for (const std::string &Word : Command) {
    Words.push_back(Word.data());
    Sizes.push_back(Word.size());
  }
  std::unique_ptr<void, decltype(&freeReplyObject)> Owner(
      redisCommandArgv(Context.get(), static_cast<int>(Words.size()),
                       Words.data(), Sizes.data()),
      freeReplyObject);
  const auto *Reply = static_cast<const redisReply *>(Owner.get());
  if (!Reply)
    return {RedisReply::Broken, Context->errstr};
  if (Reply->type == REDIS_REPLY_NIL)
    return {RedisReply::Nil};
  StringRef Text = Reply->str ? StringRef(Reply->str, Reply->len) : "";
  if (Reply->type != REDIS_REPLY_ERROR)
    return {RedisReply::Value, Text.str()};
  // Only the code of an error, such as NOAUTH: the rest may quote a password.
  return {RedisReply::Refused, Text.take_while(isUpper).take_front(16).str()};
}

RedisReply RedisConnection::Session::connect() {
  Context.reset(
      redisConnect(Address.Host.c_str(), static_cast<int>(Address.Port)));
  if (!Context || Context->err)
    return {RedisReply::Broken, Context ? Context->errstr : "out of memory"};
  fcntl(Context->fd, F_SETFD, FD_CLOEXEC);

  RedisReply Reply{RedisReply::Value};
  if (!Address.User.empty())
    Reply = send({"AUTH", Address.User, Address.Password});
  else if (!Address.Password.empty())
    Reply = send({"AUTH", Address.Password});
  if (Reply.Kind == RedisReply::Refused)
    return {RedisReply::Broken, "it refused the login"};
  if (Reply.Kind == RedisReply::Value && Address.Database)
    Reply = send({"SELECT", std::to_string(Address.Database)});
  if (Reply.Kind == RedisReply::Refused)
    return {RedisReply::Broken, "it refused the database with " + Reply.Text};
  return Reply;
}

RedisConnection::RedisConnection(RemoteAddress Address,
                                 std::chrono::milliseconds Timeout)
    : Shared(std::make_shared<Session>(std::move(Address))), Timeout(Timeout) {}

RedisReply RedisConnection::exchange(std::vector<std::string> Command) {
  std::packaged_task<RedisReply()> Task(
      [Link = Shared, Command = std::move(Command)] {
        // hiredis uses write(), and the server may have hung up.
        sigset_t Pipe;
        sigemptyset(&Pipe);
        sigaddset(&Pipe, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &Pipe, nullptr);
        // A server may close a connection that idled during a long compile.
        if (Link->Context)
          if (RedisReply Reply = Link->send(Command);
              Reply.Kind != RedisReply::Broken)
            return Reply;
        RedisReply Login = Link->connect();
        if (Login.Kind != RedisReply::Broken)
          return Link->send(Command);
        Link->Context.reset();
        return Login;
      });
  std::future<RedisReply> Reply = Task.get_future();
  std::thread(std::move(Task)).detach();
  if (Timeout.count() && Reply.wait_for(Timeout) != std::future_status::ready)
    return {RedisReply::TimedOut};
  return Reply.get();
}

} // namespace jitspec
