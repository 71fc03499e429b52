// What jitspec adds to LLVM's own pipeline, for the SASS and variants alike.

#ifndef JITSPEC_PLUGIN_PIPELINE_H
#define JITSPEC_PLUGIN_PIPELINE_H

#include "Alignment.h"
#include "BitCounts.h"
#include "LargeCopies.h"
#include "LocalTables.h"
#include "NamedSpaces.h"
#include "Parameters.h"
#include "RelaxedSwaps.h"
#include "SharedTables.h"
#include "SoleCalls.h"
#include "StructCopies.h"

namespace jitspec {

/// Unrolling is apart, as it must follow what a recipe says about loops.
inline void extendPipeline(llvm::PassBuilder &Builder) {
  inlineSoleCalls(Builder);
  widenStructCopies(Builder);
  recognizeBitCounts(Builder);
  shareLocalTables(Builder);
  keepParametersOffStack(Builder);
  localizeSwitchTables(Builder);
}

/// Only code generation may follow.
inline void finishForBackEnd(llvm::Module &M) {
  relaxSwaps(M);
  alignVariables(M);
  nameAddressSpaces(M);
  expandLargeCopies(M);
}

} // namespace jitspec

#endif
