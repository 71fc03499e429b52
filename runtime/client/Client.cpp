#include "Client.h"
#include "Errors.h"

using namespace llvm;

namespace jitspec {

std::vector<WorkerReply> Client::run(Task What, StringRef Body,
                                     size_t Count) const {
  std::string Job = writeToolJob(
      {What, Body, {Store.writableFolder().root()}, Config.Assembler});
  WorkerOutput Output = runWorker(Config, Start, Job, Count);

  std::vector<WorkerReply> Replies;
  for (StringRef Rest = Output.Replies; Replies.size() < Count;) {
    std::optional<WorkerReply> Reply = expectedToOptional(readReply(Rest));
    if (!Reply) {
      if (Replies.empty() || Replies.back().Failure.empty())
        Replies.push_back({Output.Failure.empty() ? "the worker gave no reply"
                                                  : Output.Failure});
      break;
    }
    for (const std::string &Text : Reply->Warnings)
      Warn(Text);
    Replies.push_back(std::move(*Reply));
  }
  return Replies;
}

Expected<WorkerReply> Client::ask(Task What, StringRef Body) const {
  WorkerReply Reply = std::move(run(What, Body, 1).front());
  if (!Reply.Failure.empty())
    return makeError(Reply.Failure);
  return Reply;
}

Expected<Entry> Client::compile(const SourceRequest &Request,
                                Origin *From) const {
  if (Error E = Request.check())
    return E;
  if (std::optional<Entry> Found =
          Store.findEntry(Request.keyInputs().key(), /*CountsAsUse=*/true)) {
    if (From)
      *From = Origin::Cache;
    return std::move(*Found);
  }
  if (Request.From == Language::Cubin)
    return makeError("a cubin can be added, but not compiled");
  if (Config.NoCompile && Config.Remote.empty())
    return makeError(NotCached);
  Expected<WorkerReply> Reply = ask(Task::Source, writeSourceRequest(Request));
  if (!Reply)
    return Reply.takeError();
  if (From)
    *From = Reply->From;
  return decodeEntry(Reply->Code.Bytes);
}

Expected<std::string> Client::add(const SourceRequest &Request) const {
  if (Request.From == Language::Cubin)
    return add(Request, Request.Text);
  if (!Store.contains(Request.keyInputs().key()))
    if (Error E = Store.writableFolder().checkWritable())
      return E;
  return keep(compile(Request));
}

Expected<std::string> Client::add(const SourceRequest &Request,
                                  StringRef Cubin) const {
  return keep(adoptCubin(Request, Cubin));
}

Expected<std::string> Client::keep(Expected<Entry> Made) const {
  if (!Made)
    return Made.takeError();
  const std::string &Key = Made->Summary.Key;
  if (Store.contains(Key))
    return Key;
  if (Error E = Store.store(*Made))
    return E;
  if (!Store.contains(Key))
    return makeError(
        "the entry does not fit in the cache; raise JITSPEC_CACHE_SIZE");
  return Key;
}

} // namespace jitspec
