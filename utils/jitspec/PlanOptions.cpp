#include "PlanOptions.h"
#include "KernelNames.h"
#include "Text.h"

using namespace llvm;

namespace jitspec {

PlanOptions::PlanOptions(Command &Owner)
    : Profiles(
          "profile", cl::value_desc("path"), cl::sub(Owner),
          cl::desc("The cache folder, bundle or .profile file of an earlier "
                   "run, whose "
                   "variants count too; the cache's own profiles always do")),
      Eager("eager", cl::sub(Owner),
            cl::desc("The program will run with CUDA_MODULE_LOADING=EAGER")) {}

Expected<WarmPlan> PlanOptions::plan(const Client &Tools,
                                     const ProgramFile &Program,
                                     Arch GPU) const {
  WarmOptions Options{GPU, Eager, profilesIn(Tools.cache())};
  size_t Own = Options.Profiles.size();
  for (const std::string &Path : Profiles)
    if (Error E = readProfiles(Path, Options.Profiles))
      return E;
  std::vector<std::vector<Image>> Modules;
  for (const EmbeddedModule &Module : Program.modules())
    Modules.push_back(Module.Images);
  Expected<WarmPlan> Plan = planWarming(Tools.cache(), Modules, Options);
  if (!Plan)
    return withContext(Program.path(), Plan.takeError());

  if (!Profiles.empty() &&
      none_of(drop_begin(Options.Profiles, Own), [&](const Profile &Given) {
        return any_of(Plan->Profiles, [&](const Profile &Used) {
          return Used.GenericKey == Given.GenericKey;
        });
      }))
    warn("no profile given is of " + Program.path() + " on " + GPU.str() +
         " with this build of jitspec");
  if (Plan->WithPTX)
    warn(Program.path() + ": the driver will compile the PTX of " +
         counted(Plan->WithPTX, "module", "modules") + " without bitcode");
  if (Plan->WithNothing)
    warn(Program.path() + ": " +
         counted(Plan->WithNothing, "module", "modules") + " cannot run on " +
         GPU.str());
  return Plan;
}

std::string describe(const PlannedCompile &Compile) {
  const EntrySummary &E = Compile.Summary;
  std::string Text = plainName(E.Name);
  if (!E.FactsText.empty())
    Text += "  " + E.FactsText;
  if (!E.Recipe.empty())
    Text += "  [" + E.Recipe + "]";
  return printable(Text);
}

} // namespace jitspec
