#include "EarlyResults.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace jitspec {

/// Registers to be freed in one block, and at one time. Smaller gains mostly
/// vanish in ptxas, and sunk arithmetic does give its loads time to arrive.
static constexpr int LeastInBlock = 4, LeastAtOnce = 24;

static bool isMovable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I) &&
         !(Call && Call->isConvergent()) && I.getType()->isSingleValueType();
}

static int registersOf(const Instruction &I) {
  return static_cast<int>(
      divideCeil(I.getDataLayout().getTypeStoreSize(I.getType()), 4));
}

namespace {

/// What is best computed by the end of one block.
struct Batch {
  BasicBlock *Block = nullptr;
  SmallVector<Instruction *> Members; ///< Each follows its operands.
  int Freed = 0;                      ///< Registers.
};

class Planner {
public:
  explicit Planner(Function &F);

  /// Nothing if too little is to be gained.
  std::vector<Batch> plan();

private:
  BasicBlock *placeOf(Instruction &I) const {
    return Planned.lookup_or(&I, I.getParent());
  }
  bool runsAsOften(BasicBlock &Early, BasicBlock &Late) const {
    return Loops.getLoopFor(&Early) == Loops.getLoopFor(&Late) &&
           Dominators.dominates(&Early, &Late) &&
           PostDominators.dominates(&Late, &Early);
  }
  Batch gather(BasicBlock &Block) const;

  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  LoopInfo Loops;
  ReversePostOrderTraversal<Function *> Blocks;
  DenseMap<const Value *, unsigned> Order; ///< Of what can be reached.
  DenseMap<Instruction *, BasicBlock *> Planned;
};

} // namespace

Planner::Planner(Function &F)
    : Dominators(F), PostDominators(F), Loops(Dominators), Blocks(&F) {
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      Order.try_emplace(&I, Order.size());
}

/// The instructions of \p Block that the back end may yet sink.
static SmallPtrSet<Instruction *, 16> findLoose(BasicBlock &Block) {
  SmallPtrSet<Instruction *, 16> Loose;
  for (Instruction &I : reverse(Block))
    if (isMovable(I) && all_of(I.users(), [&](User *U) {
          auto *By = cast<Instruction>(U);
          return !isa<PHINode>(By) &&
                 (By->getParent() != &Block || Loose.contains(By));
        }))
      Loose.insert(&I);
  return Loose;
}

/// Takes the instructions in their order, up to where the fewest values live.
Batch Planner::gather(BasicBlock &Block) const {
  constexpr size_t MostMembers = 512;
  SmallPtrSet<Instruction *, 16> Pending = findLoose(Block);
  Pending.remove_if([&](Instruction *I) { return Planned.contains(I); });
  SmallPtrSet<Instruction *, 16> Taken;
  auto IsDone = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return !I || Taken.contains(I) ||
           (!Pending.contains(I) && Dominators.dominates(placeOf(*I), &Block));
  };
  std::map<unsigned, Instruction *> Ready;
  auto Offer = [&](Instruction &I) {
    if (!IsDone(&I) && Order.contains(&I) && isMovable(I) &&
        runsAsOften(Block, *I.getParent()) && all_of(I.operands(), IsDone))
      Ready.emplace(Order.at(&I), &I);
  };
  auto OfferUsers = [&](Instruction &I) {
    for (User *By : I.users())
      Offer(*cast<Instruction>(By));
  };
  for (Instruction &I : Block) {
    Offer(I);
    if (!Planned.contains(&I))
      OfferUsers(I);
  }

  Batch Best{&Block};
  size_t Kept = 0;
  for (int Freed = 0; !Ready.empty() && Taken.size() < MostMembers;) {
    Instruction &Next = *Ready.extract(Ready.begin()).mapped();
    Taken.insert(&Next);
    Best.Members.push_back(&Next);
    Freed -= registersOf(Next);
    for (Value *V : SmallPtrSet<Value *, 4>(from_range, Next.operand_values()))
      if (auto *Operand = dyn_cast<Instruction>(V);
          Operand &&
          Loops.getLoopFor(Operand->getParent()) == Loops.getLoopFor(&Block) &&
          all_of(Operand->users(),
                 [&](User *By) { return !isa<PHINode>(By) && IsDone(By); }))
        Freed += registersOf(*Operand);
    if (Freed > Best.Freed) {
      Best.Freed = Freed;
      Kept = Taken.size();
    }
    OfferUsers(Next);
  }
  Best.Members.truncate(Kept);
  return Best;
}

std::vector<Batch> Planner::plan() {
  std::vector<Batch> Batches;
  std::map<unsigned, int> Changes; // In what is freed, along the code.
  for (BasicBlock *Block : Blocks) {
    Batch Found = gather(*Block);
    if (Found.Freed < LeastInBlock)
      continue;
    unsigned Needed = UINT_MAX;
    for (User *By : Found.Members.back()->users())
      Needed = std::min(Needed, Order.lookup_or(By, UINT_MAX));
    unsigned End = Order.at(Block->getTerminator());
    Changes[End] += Found.Freed;
    Changes[std::max(Needed, End)] -= Found.Freed;
    for (Instruction *Member : Found.Members)
      Planned[Member] = Block;
    Batches.push_back(std::move(Found));
  }
  int Freed = 0;
  for (int Change : make_second_range(Changes))
    if ((Freed += Change) >= LeastAtOnce)
      return Batches;
  return {};
}

static void carryOut(const Batch &B) {
  IRBuilder<> Builder(B.Block->getTerminator());
  for (Instruction *Member : B.Members)
    if (Member->getParent() != B.Block)
      Member->moveBefore(Builder.GetInsertPoint());
  // It becomes no instruction, and keeps the back end from sinking them.
  for (Instruction *Member : B.Members)
    if (Member->isUsedOutsideOfBlock(B.Block))
      Builder.CreateIntrinsic(Intrinsic::fake_use, Member);
}

void computeResultsEarly(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasOptNone())
      for_each(Planner(F).plan(), carryOut);
}

} // namespace jitspec
