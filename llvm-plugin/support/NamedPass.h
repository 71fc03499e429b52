// The transforms are plain functions. This makes a pass of one.

#ifndef JITSPEC_PLUGIN_NAMEDPASS_H
#define JITSPEC_PLUGIN_NAMEDPASS_H

#include "llvm/IR/PassManager.h"
#include <functional>

namespace jitspec {

/// \p Body returns whether it changed anything.
template <class IRUnit>
struct NamedPass : llvm::PassInfoMixin<NamedPass<IRUnit>> {
  NamedPass(llvm::StringRef Name, std::function<bool(IRUnit &)> Body)
      : Name(Name), Body(std::move(Body)) {}

  llvm::PreservedAnalyses run(IRUnit &IR, llvm::AnalysisManager<IRUnit> &) {
    return Body(IR) ? llvm::PreservedAnalyses::none()
                    : llvm::PreservedAnalyses::all();
  }
  void printPipeline(llvm::raw_ostream &OS,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    OS << Name;
  }
  static bool isRequired() { return true; }

  std::string Name;
  std::function<bool(IRUnit &)> Body;
};

} // namespace jitspec

#endif
