#include "WorkerMessages.h"
#include "SealedRecord.h"
#include "Versions.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(Origin) {
  static constexpr StringLiteral Names[] = {"compiled", "cache", "remote"};
  return Names;
}

template <class IO> static void mapRecord(IO &Map, WorkerJob &Job) {
  Map("requests", Job.Requests);
  Map("background", Job.Background);
}

template <class IO> static void mapRecord(IO &Map, WorkerReply &Reply) {
  Map("failure", Reply.Failure);
  Map("origin", Reply.From);
  Map("warnings", Reply.Warnings);
  Map("kind", Reply.Code.Kind);
  Map("microseconds", Reply.Code.CompileMicroseconds);
  Map("launch", Reply.Code.Rule);
  Map("resources", Reply.Code.Uses);
}

std::string writeJob(const WorkerJob &Job) {
  return sealRecord(JobFormat, Job, &WorkerJob::Image);
}

Expected<WorkerJob> readJob(StringRef Bytes) {
  return unsealRecord(JobFormat, Bytes, &WorkerJob::Image);
}

std::string writeReply(const WorkerReply &Reply) {
  return seal(ReplyFormat, toJsonText(Reply), Reply.Code.Bytes);
}

Expected<WorkerReply> readReply(StringRef &Bytes) {
  Expected<Sealed> Message = unseal(ReplyFormat, Bytes);
  if (!Message)
    return Message.takeError();
  Expected<WorkerReply> Reply = fromJsonText<WorkerReply>(Message->Head);
  if (Reply) {
    Reply->Code.Bytes = Message->Body;
    Bytes = Bytes.drop_front(Message->size());
  }
  return Reply;
}

} // namespace jitspec
