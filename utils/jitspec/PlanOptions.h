// The options with which `warm` and `cache has` plan a program's compiles.

#ifndef JITSPEC_UTILS_PLANOPTIONS_H
#define JITSPEC_UTILS_PLANOPTIONS_H

#include "Command.h"
#include "ProgramFile.h"
#include "Warming.h"

namespace jitspec {

class PlanOptions {
public:
  /// Adds the options to \p Owner.
  explicit PlanOptions(Command &Owner);

  /// The plan refers to \p Program.
  llvm::Expected<WarmPlan> plan(const Client &Tools, const ProgramFile &Program,
                                Arch GPU) const;

private:
  llvm::cl::list<std::string> Profiles;
  llvm::cl::opt<bool> Eager;
};

/// The name, facts and recipe, fit for a terminal.
std::string describe(const PlannedCompile &Compile);

} // namespace jitspec

#endif
