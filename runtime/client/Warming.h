// Carries out a WarmPlan, on several workers at once.

#ifndef JITSPEC_CLIENT_WARMING_H
#define JITSPEC_CLIENT_WARMING_H

#include "Client.h"
#include "WarmPlan.h"

namespace jitspec {

/// Called once per compile, by one thread at a time.
using WarmProgress =
    llvm::function_ref<void(const PlannedCompile &, const WorkerReply &)>;

/// Runs what is not cached on \p Jobs workers, where 0 is one per processor,
/// and stores the plan's profiles. Fails unless all is cached in the end.
llvm::Error warm(const Client &Tools, const WarmPlan &Plan, unsigned Jobs,
                 WarmProgress Progress);

} // namespace jitspec

#endif
