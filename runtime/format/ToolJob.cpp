#include "ToolJob.h"
#include "SealedRecord.h"
#include "Versions.h"

using namespace llvm;

namespace jitspec {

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
  return sealRecord(ToolJobFormat, Job, &ToolJob::Body);
}

Expected<ToolJob> readToolJob(StringRef Bytes) {
  return unsealRecord(ToolJobFormat, Bytes, &ToolJob::Body);
}

} // namespace jitspec
