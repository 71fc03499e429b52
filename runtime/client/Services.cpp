#include "Services.h"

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

static std::optional<double> shareOf(const Settings &Config) {
  constexpr double DefaultPercent = 1;
  if (!learns(Config.Mode))
    return std::nullopt;
  // Whoever waits for compiles has given up the wall clock.
  double Percent =
      Config.Budget.Percent.value_or(Config.Wait ? INFINITY : DefaultPercent);
  return std::isinf(Percent) ? std::nullopt : std::optional(Percent / 100);
}

Services::Services(double Began)
    : Config(readSettings(Messages)),
      Timeline(inFolder(Start.Folder, Config.TraceFile)),
      Store(Config,
            [this](const std::string &Problem) { Messages.warn(Problem); }),
      Books(shareOf(Config), Began) {}

double Services::patience() const {
  if (Config.Mode == Policy::Always || (Config.Wait && !Config.SearchTime))
    return INFINITY;
  return Config.Wait ? std::max(SearchUntil - Books.now(), 0.0) : 0;
}

} // namespace jitspec
