// What may differ between threads that have the same indices but for one, and
// that go through a kernel together.

#ifndef JITSPEC_PLUGIN_DIFFERENCES_H
#define JITSPEC_PLUGIN_DIFFERENCES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Intrinsics.h"

namespace jitspec {

class Differences {
public:
  /// What lies between a branch at which the threads may part, and the block
  /// where they meet again.
  struct Parting {
    llvm::SmallVector<llvm::BasicBlock *> Blocks;
    llvm::BasicBlock *Reunion = nullptr; ///< Null if that is the kernel's end.
    bool HasLoop = false;
  };

  /// \p Kernel is mergeable, and only instructions use its \p SharedArrays.
  /// \p Index reads the index that differs.
  Differences(llvm::Function &Kernel, llvm::Intrinsic::ID Index,
              llvm::ArrayRef<llvm::GlobalVariable *> SharedArrays);

  /// Of an instruction: each thread must run it, even while they are together.
  /// Of an array: each needs its own.
  bool has(llvm::Value *V) const { return Found.contains(V); }
  /// Null if all leave \p Block the same way.
  const Parting *partingAt(const llvm::BasicBlock *Block) const {
    auto At = Partings.find(Block);
    return At == Partings.end() ? nullptr : &At->second;
  }

private:
  void spread();
  void part(llvm::BasicBlock &At);
  bool isWrittenApart(llvm::GlobalVariable &Array) const;
  bool isOurs(const llvm::User *U) const;

  llvm::Function &Kernel;
  llvm::DominatorTree Before;
  llvm::PostDominatorTree After;
  llvm::SetVector<llvm::Value *> Found;
  size_t Spread = 0; ///< How many of those have been followed.
  llvm::DenseMap<const llvm::BasicBlock *, Parting> Partings;
  llvm::DenseSet<const llvm::BasicBlock *> RunApart;
};

} // namespace jitspec

#endif
