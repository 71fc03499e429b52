// Writes the formula that bounds an integer of a flattened kernel, or the
// offset of a pointer from the argument that it is derived from.
//
// LLVM's own analyses give numbers, and so know nothing while the sizes are
// open. This follows the same three sources symbolically: the arithmetic, the
// conditions that lead to a block, and the counters of loops.

#ifndef JITSPEC_PLUGIN_VALUEBOUNDS_H
#define JITSPEC_PLUGIN_VALUEBOUNDS_H

#include "Manifest.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include <map>

namespace jitspec {

class ValueBounds {
public:
  /// An index into the formula's steps.
  using Node = uint32_t;
  using Op = Formula::Op;

  ValueBounds(llvm::Function &Kernel, const KernelInfo &Info);

  /// The values that \p V can have while \p Block runs.
  Node of(const llvm::Value *V, const llvm::BasicBlock *Block);

  Node make(Op Kind, unsigned Width, int64_t A = 0, int64_t B = 0,
            int64_t C = 0);
  const Formula &formula() const { return Result; }

private:
  struct Comparison {
    llvm::CmpInst::Predicate Holds;
    const llvm::Value *Left, *Right;
    const llvm::BasicBlock *From; ///< Where it was tested.
  };
  using Comparisons = llvm::SmallVector<Comparison, 0>;

  Node fromOperands(const llvm::Value *V, const llvm::BasicBlock *Block);
  Node ofInput(const llvm::Value *V);
  Node ofAddress(const llvm::GEPOperator &GEP, const llvm::BasicBlock *Block);
  Node ofArithmetic(const llvm::BinaryOperator &I,
                    const llvm::BasicBlock *Block);
  Node ofPhi(const llvm::PHINode &Phi);
  Node ofIncoming(const llvm::PHINode &Phi, unsigned Index);
  std::optional<Node> incrementOf(const llvm::PHINode &Phi,
                                  const llvm::Loop &L);
  std::optional<Node> counterOf(const llvm::PHINode &Phi, const llvm::Loop &L);

  std::optional<Node> tripsBy(const llvm::PHINode &Phi, const llvm::Loop &L);

  static void addComparisons(const llvm::Value *Condition, bool Is,
                             const llvm::BasicBlock *From, Comparisons &Known);
  static Comparisons knownOnEdge(const llvm::BasicBlock *From,
                                 const llvm::BasicBlock *To);
  const Comparisons &knownIn(const llvm::BasicBlock *Block);
  Node narrow(Node N, const llvm::Value *V, const Comparisons &Known);
  Node compare(Node N, llvm::CmpInst::Predicate Holds, Node Other);
  unsigned widthOf(Node N) const { return Result.Steps[N].Width; }

  const KernelInfo &Info;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  Formula Result;
  std::map<Formula::Step, Node> Nodes;
  std::map<const llvm::BasicBlock *, Comparisons> Conditions;
  /// A phi also has an entry for the null block, before any condition.
  using Place = std::pair<const llvm::Value *, const llvm::BasicBlock *>;
  llvm::DenseMap<Place, Node> Found;
  unsigned Work = 0, Depth = 0;
};

} // namespace jitspec

#endif
