// Finds the values of a function that a compiler could come to know, by
// unrolling a loop or by following one path.

#ifndef JITSPEC_PLUGIN_MAYBECONSTANT_H
#define JITSPEC_PLUGIN_MAYBECONSTANT_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Function.h"

namespace jitspec {

class MaybeConstant {
public:
  /// \p WithFacts: the kernel's arguments and its constants may be known too.
  MaybeConstant(const llvm::Function &F, bool WithFacts);

  bool operator()(const llvm::Value *V) const {
    return llvm::isa<llvm::Constant>(V) || Found.contains(V);
  }

private:
  bool follows(const llvm::Instruction &I) const;

  bool WithFacts;
  llvm::DenseSet<const llvm::Value *> Found;
};

} // namespace jitspec

#endif
