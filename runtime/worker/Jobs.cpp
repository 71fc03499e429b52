#include "Jobs.h"
#include "Backend.h"
#include "Compiler.h"
#include "EntryMakers.h"
#include "Errors.h"
#include "Heartbeat.h"
#include "ProgramFile.h"
#include "Replies.h"
#include "Supplier.h"
#include "ToolJob.h"
#include <fcntl.h>
#include <set>
#include <unistd.h>

using namespace llvm;

namespace jitspec {

static auto withTimeLimit(const Settings &Config, auto Make) {
  if (!Config.CompileTimeout)
    return Make();
  Heartbeat Watchdog(std::chrono::seconds(Config.CompileTimeout), [&] {
    abandonJob("the compile took more than " + Twine(Config.CompileTimeout) +
               " s (JITSPEC_COMPILE_TIMEOUT)");
  });
  return Make();
}

static Expected<WorkerReply> serve(Supplier &Source, const BitcodeImage &Image,
                                   const CompileRequest &Request,
                                   const Settings &Config) {
  Expected<KeyInputs> Inputs = KeyInputs::of(Image, Request);
  if (!Inputs)
    return Inputs.takeError();
  Expected<Supply> Got = Source.supply(Inputs->key(), [&] {
    return withTimeLimit(Config,
                         [&] { return makeEntry(Image, *Inputs, Config); });
  });
  if (!Got)
    return Got.takeError();
  return WorkerReply{.From = Got->From, .Code = Got->Result.compiledCode()};
}

/// Not to the lowest priority: a launch elsewhere may wait for the same entry.
static void yieldProcessor() {
  constexpr int Niceness = 10;
  std::ignore = nice(Niceness);
  // With autogroups, a session gets its share whatever its processes' niceness.
  if (getsid(0) != getpid())
    return;
  if (int FD = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC); FD >= 0) {
    writeFully(FD, std::to_string(Niceness));
    close(FD);
  }
}

/// Nothing if it would not pay, or a request needs more than its own kernel.
static std::optional<std::string> narrow(const BitcodeImage &Image,
                                         ArrayRef<CompileRequest> Requests) {
  constexpr size_t FewestKernels = 4;
  std::set<std::string> Kernels;
  for (const CompileRequest &Request : Requests) {
    if (Request.What != Unit::Kernel || Request.addsCode())
      return std::nullopt;
    Kernels.insert(Request.Kernel);
  }
  if (Kernels.size() < FewestKernels)
    return std::nullopt;
  return expectedToOptional(
      narrowImage(Image, std::vector(Kernels.begin(), Kernels.end())));
}

static Error serveBitcodeJob(StringRef Bytes, const Settings &Config) {
  Expected<WorkerJob> Job = readJob(Bytes);
  if (!Job)
    return Job.takeError();
  Expected<BitcodeImage> Image = BitcodeImage::open(Job->Image);
  if (!Image)
    return Image.takeError();
  if (Job->Background)
    yieldProcessor();
  std::optional<std::string> Narrow = narrow(*Image, Job->Requests);
  if (Narrow)
    *Image = cantFail(BitcodeImage::open(*Narrow));
  Supplier Source(Config, Job->Background, addWarning);
  for (const CompileRequest &Request : Job->Requests)
    sendReply(serve(Source, *Image, Request, Config));
  return Error::success();
}

static Error serveSource(StringRef Bytes, const Settings &Config) {
  Expected<SourceRequest> Request = readSourceRequest(Bytes);
  if (!Request)
    return Request.takeError();
  if (Error E = Request->check())
    return E;
  Supplier Source(Config, /*Background=*/false, addWarning);
  Expected<Supply> Got = Source.supply(Request->keyInputs().key(), [&] {
    return withTimeLimit(Config, [&] { return makeEntry(*Request, Config); });
  });
  if (!Got)
    return Got.takeError();
  sendReply(WorkerReply{.From = Got->From,
                        .Code = {.Bytes = encodeEntry(Got->Result)}});
  return Error::success();
}

static Expected<std::string> emit(const ToolJob &Tool, const Settings &Config) {
  Expected<WorkerJob> Job = readJob(Tool.Body);
  if (!Job)
    return Job.takeError();
  Expected<BitcodeImage> Image = BitcodeImage::open(Job->Image);
  if (!Image)
    return Image.takeError();
  if (Job->Requests.size() != 1)
    return makeError("damaged worker job: it must have one request");
  const CompileRequest &Request = Job->Requests.front();
  if (Error E = checkArch(Request.GPU))
    return E;
  if (Tool.What != Task::EmitEntry) {
    Stage Last = Tool.What == Task::EmitIR ? Stage::IR : Stage::PTX;
    Expected<Compilation> Result = compile(*Image, Request, Config, Last);
    if (!Result)
      return Result.takeError();
    if (!Result->KeepFailure.empty())
      addWarning(Result->KeepFailure);
    return Last == Stage::IR ? Result->IR : Result->PTX;
  }
  Expected<KeyInputs> Inputs = KeyInputs::of(*Image, Request);
  if (!Inputs)
    return Inputs.takeError();
  Expected<Entry> Made = makeEntry(*Image, *Inputs, Config);
  if (!Made)
    return Made.takeError();
  return encodeEntry(*Made);
}

static Expected<std::string> readProgram(StringRef Path) {
  Expected<ProgramFile> Program = ProgramFile::open(Path);
  if (!Program)
    return Program.takeError();
  std::string Bytes;
  for (const EmbeddedModule &Module : Program->modules())
    Bytes += Module.Bytes;
  return Bytes;
}

static Error checkArchName(StringRef Name) {
  Expected<Arch> Target = Arch::parse(Name);
  return Target ? checkArch(*Target) : Target.takeError();
}

static Error serveToolJob(StringRef Bytes, Settings &Config) {
  Expected<ToolJob> Job = readToolJob(Bytes);
  if (!Job)
    return Job.takeError();
  Config.CacheDir = Job->CacheDir.Bytes;
  Config.Assembler = Job->Assembler;
  if (Job->What == Task::Warm)
    return serveBitcodeJob(Job->Body, Config);
  if (Job->What == Task::Source)
    return serveSource(Job->Body, Config);

  WorkerReply Reply;
  std::string &Output = Reply.Code.Bytes;
  if (Error E = Job->What == Task::CheckArch ? checkArchName(Job->Body)
                : Job->What == Task::ReadProgram
                    ? readProgram(Job->Body).moveInto(Output)
                    : withTimeLimit(Config, [&] {
                        return emit(*Job, Config);
                      }).moveInto(Output))
    return E;
  sendReply(std::move(Reply));
  return Error::success();
}

Error serveJob(StringRef Bytes, Settings Config) {
  return isToolJob(Bytes) ? serveToolJob(Bytes, Config)
                          : serveBitcodeJob(Bytes, Config);
}

} // namespace jitspec
