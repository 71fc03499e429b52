// What jitspec adds to LLVM's own pipeline, for the SASS and variants alike.

#ifndef JITSPEC_PLUGIN_PIPELINE_H
#define JITSPEC_PLUGIN_PIPELINE_H

#include "BitCounts.h"
#include "LocalTables.h"
#include "Parameters.h"
#include "SoleCalls.h"
#include "StructCopies.h"

namespace jitspec {

/// Unrolling is apart, as it must follow what a recipe says about loops.
inline void extendPipeline(llvm::PassBuilder &Builder) {
  inlineSoleCalls(Builder);
  widenStructCopies(Builder);
  recognizeBitCounts(Builder);
  shareLocalTables(Builder);
  copyParametersEarly(Builder);
}

} // namespace jitspec

#endif
