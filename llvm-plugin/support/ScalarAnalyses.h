// LLVM's analyses of integers, for a transformation that has no pass manager.

#ifndef JITSPEC_PLUGIN_SCALARANALYSES_H
#define JITSPEC_PLUGIN_SCALARANALYSES_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace jitspec {

struct ScalarAnalyses {
  explicit ScalarAnalyses(llvm::Function &F)
      : Dominators(F), Loops(Dominators), Assumptions(F),
        Libraries(F.getParent()->getTargetTriple()), Library(Libraries),
        Evolution(F, Library, Assumptions, Dominators, Loops) {}

  llvm::ConstantRange unsignedRange(llvm::Value *V) {
    return Evolution.getUnsignedRange(Evolution.getSCEV(V));
  }

  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::AssumptionCache Assumptions;
  llvm::TargetLibraryInfoImpl Libraries;
  llvm::TargetLibraryInfo Library;
  llvm::ScalarEvolution Evolution;
};

} // namespace jitspec

#endif
