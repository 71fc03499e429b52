// In unoptimized IR a value passes through stack slots, copies and layers of
// small functions on its way to a use. Running -O3 to see that would double the
// build. Inlining bottom-up, with the cheapest clean-up after each function,
// shows nearly as much.

#ifndef JITSPEC_PLUGIN_INLINER_H
#define JITSPEC_PLUGIN_INLINER_H

#include "llvm/IR/PassManager.h"
#include <functional>

namespace jitspec {

class Inliner {
public:
  /// Inlining can grow code exponentially. Calls beyond this size stay calls.
  static constexpr unsigned MaxInstructions = 50'000;

  /// Gives the size up to which a function is inlined, once its own calls are.
  /// At 0 it is not even looked at.
  using SizeLimit = std::function<unsigned(llvm::Function &)>;
  /// \p ForCode: the result is to be compiled, and not only analysed.
  Inliner(SizeLimit Limit, bool ForCode);

  void inlineInto(llvm::Function &F);
  void cleanUp(llvm::Function &F);

private:
  bool inlineCalls(llvm::Function &F);

  SizeLimit Limit;
  bool ForCode;
  llvm::FunctionAnalysisManager Analyses;
  llvm::FunctionPassManager CleanUp;
  llvm::DenseMap<llvm::Function *, unsigned> Sizes;
};

} // namespace jitspec

#endif
