// jitspec-worker serves one job and exits; see WorkerMessages.h. Compiling in a
// process of its own keeps LLVM, and its crashes, out of the user's program.

#include "Jobs.h"
#include "Replies.h"
#include "llvm/Support/MemoryBuffer.h"
#include <unistd.h>

using namespace llvm;
using namespace jitspec;

static Error serveStandardInput() {
  // The program has already warned of wrong values.
  Settings Config = Settings::fromEnvironment([](const std::string &) {});
  // No assembler needs the password in it.
  unsetenv("JITSPEC_REMOTE");
  lseek(STDIN_FILENO, 0, SEEK_SET);
  auto Input = MemoryBuffer::getOpenFile(STDIN_FILENO, "job", UINT64_MAX,
                                         /*RequiresNullTerminator=*/false);
  if (!Input)
    return createFileError("the job", Input.getError());
  return serveJob((*Input)->getBuffer(), Config);
}

int main(int Count, char **Arguments) {
  if (Count > 1 && StringRef(Arguments[1]) == "--version") {
    outs() << "jitspec-worker " JITSPEC_VERSION " build " << buildID() << '\n';
    return 0;
  }
  if (Count > 1 || isatty(STDIN_FILENO)) {
    errs() << "jitspec-worker is started by libjitspec; see `jitspec --help`\n";
    return 2;
  }
  beginReplies();
  Error E = serveStandardInput();
  bool Failed = static_cast<bool>(E);
  if (Failed)
    sendReply(std::move(E));
  // Skips the destructors, under which an abandoned exchange may still run.
  _exit(Failed);
}
