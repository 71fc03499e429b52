#include "Services.h"

namespace jitspec {

static Settings readSettings(Log &Messages) {
  Settings Config = Settings::fromEnvironment(
      [&](const std::string &Problem) { Messages.warn(Problem); });
  Messages.setLevel(Config.Log);
  return Config;
}

Services::Services()
    : Config(readSettings(Messages)), Timeline(Config.TraceFile),
      Store(Config,
            [this](const std::string &Problem) { Messages.warn(Problem); }) {}

} // namespace jitspec
