#include "Services.h"
#include "WorkerProcess.h"

namespace jitspec {

static Settings readSettings(Log &Messages) {
  Settings Config = Settings::fromEnvironment(
      [&](const std::string &Problem) { Messages.warn(Problem); });
  Messages.setLevel(Config.Log);
  // The driver then takes no SASS, and that is all that a stand-in has.
  if (const char *Forced = getenv("CUDA_FORCE_PTX_JIT");
      Forced && atoi(Forced)) {
    Messages.info("CUDA_FORCE_PTX_JIT is set, so only embedded PTX runs");
    Config.Mode = Policy::Off;
  }
  return Config;
}

static std::string inFolder(const std::string &Folder,
                            const std::string &Path) {
  return Folder.empty() || Path.empty() || Path[0] == '/' ? Path
                                                          : Folder + "/" + Path;
}

Services::Services()
    : Config(readSettings(Messages)), StartFolder(currentFolder()),
      Timeline(inFolder(StartFolder, Config.TraceFile)),
      Store(Config,
            [this](const std::string &Problem) { Messages.warn(Problem); }) {}

} // namespace jitspec
