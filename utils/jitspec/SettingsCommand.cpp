// jitspec settings: the help text of the environment variables.

#include "Command.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S) {
  S.Out << settingsHelp();
  return Done;
}

static Command Self("settings", "Describe the JITSPEC_* environment variables",
                    run);
