#include "WorkerProcess.h"
#include "Clerk.h"
#include "FileIO.h"
#include "InstallPrefix.h"
#include "Keeper.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <future>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace jitspec {
namespace {

struct Spawn : KeptProcess {
  std::string File, Directory;
  std::vector<std::string> Variables;
  std::vector<char *> VariablePointers;
  std::array<char *, 2> Words{};
  std::function<void(WorkerOutput)> Done;

  ~Spawn() {
    for (int FD : {Input, Output})
      if (FD >= 0)
        close(FD);
  }
};

std::string explain(const Spawn &S) {
  if (S.StartError)
    return "cannot run " + S.File + ": " + sys::StrError(S.StartError);
  if (S.TimedOut)
    return "the worker gave no result within " + std::to_string(S.Seconds) +
           " s";
  if (WIFSIGNALED(S.Status))
    return "the worker was killed by signal " +
           std::to_string(WTERMSIG(S.Status));
  if (S.Status)
    return "the worker failed with status " +
           std::to_string(WEXITSTATUS(S.Status));
  return "";
}

std::string readAll(int FD) {
  std::string Bytes(std::max<off_t>(lseek(FD, 0, SEEK_END), 0), '\0');
  for (size_t At = 0; At < Bytes.size();) {
    ssize_t Count =
        pread(FD, &Bytes[At], Bytes.size() - At, static_cast<off_t>(At));
    if (Count <= 0)
      Bytes.resize(At);
    else
      At += Count;
  }
  return Bytes;
}

} // namespace

std::string workerPath(const Settings &Config) {
  return Config.Worker.empty()
             ? installPrefix() + "/libexec/jitspec/jitspec-worker"
             : Config.Worker;
}

Surroundings Surroundings::current() {
  Surroundings Here;
  if (SmallString<256> Folder; !sys::fs::current_path(Folder))
    Here.Folder = Folder.str();
  // What is preloaded is meant for the program: a profiler, say.
  for (char **Entry = environ; Entry && *Entry; ++Entry)
    if (!StringRef(*Entry).starts_with("LD_PRELOAD="))
      Here.Variables.emplace_back(*Entry);
  return Here;
}

void startWorker(const Settings &Config, const Surroundings &Start,
                 StringRef Job, size_t Compiles,
                 std::function<void(WorkerOutput)> Done) {
  scope_exit RestoreErrno([Before = errno] { errno = Before; });
  auto S = std::make_shared<Spawn>();
  S->File = workerPath(Config);
  S->Path = S->Words[0] = S->File.data();
  S->Directory = Start.Folder;
  S->Folder = S->Directory.c_str();
  S->Arguments = S->Words.data();
  // A little longer than the worker's own limit, at which it cleans up.
  if (Config.CompileTimeout)
    S->Seconds = static_cast<long>(Config.CompileTimeout * Compiles + 1);
  S->Done = std::move(Done);
  S->Variables = Start.Variables;
  for (std::string &Entry : S->Variables)
    S->VariablePointers.push_back(Entry.data());
  S->VariablePointers.push_back(nullptr);
  S->Environment = S->VariablePointers.data();

  S->Input = memfd_create("jitspec-job", MFD_CLOEXEC);
  S->Output = memfd_create("jitspec-replies", MFD_CLOEXEC);
  bool Ready = S->Input >= 0 && S->Output >= 0 && writeFully(S->Input, Job) &&
               lseek(S->Input, 0, SEEK_SET) == 0;
  auto Supervise = [S] {
    S->run();
    S->Done({readAll(S->Output), explain(*S)});
  };
  if (int Error = Ready ? startQuietThread(Supervise) : errno;
      Error || !Ready) {
    S->StartError = Error ? Error : EIO;
    return S->Done({"", explain(*S)});
  }
  S->awaitStart();
}

WorkerOutput runWorker(const Settings &Config, const Surroundings &Start,
                       StringRef Job, size_t Compiles) {
  auto Result = std::make_shared<std::promise<WorkerOutput>>();
  std::future<WorkerOutput> Future = Result->get_future();
  startWorker(Config, Start, Job, Compiles, [Result](WorkerOutput Output) {
    Result->set_value(std::move(Output));
  });
  return Future.get();
}

} // namespace jitspec
