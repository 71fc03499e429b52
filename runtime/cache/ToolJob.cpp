#include "ToolJob.h"
#include "Sealed.h"

using namespace llvm;

namespace jitspec {

constexpr SealedFormat ToolJobFormat{"JSPTOOLJ", 1, "worker job"};

ArrayRef<StringLiteral> enumNames(Task) {
  static constexpr StringLiteral Names[] = {
      "warm",       "source",       "emit-ir",   "emit-ptx",
      "emit-entry", "read-program", "check-arch"};
  return Names;
}

template <class IO> static void mapRecord(IO &Map, ToolJob &Job) {
  Map("task", Job.What);
  Map("cache", Job.CacheDir);
  Map("assembler", Job.Assembler);
}

bool isToolJob(StringRef Bytes) {
  return Bytes.starts_with(ToolJobFormat.Magic);
}

std::string writeToolJob(const ToolJob &Job) {
  return seal(ToolJobFormat, toJsonText(Job), Job.Body);
}

Expected<ToolJob> readToolJob(StringRef Bytes) {
  Expected<Sealed> Message = unseal(ToolJobFormat, Bytes);
  if (!Message)
    return Message.takeError();
  Expected<ToolJob> Job = fromJsonText<ToolJob>(Message->Head);
  if (Job)
    Job->Body = Message->Body;
  return Job;
}

} // namespace jitspec
