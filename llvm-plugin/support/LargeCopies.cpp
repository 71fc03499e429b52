#include "LargeCopies.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace jitspec {

/// The bytes that are loaded before any is stored.
static constexpr uint64_t Chunk = 32;

static Align alignmentOf(const MemIntrinsic &Bulk) {
  Align Least = std::min(Bulk.getDestAlign().valueOrOne(), Align(16));
  if (const auto *Copy = dyn_cast<MemCpyInst>(&Bulk))
    return std::min(Least, Copy->getSourceAlign().valueOrOne());
  return Least;
}

static bool gains(const MemIntrinsic &Bulk) {
  constexpr uint64_t ByBytesFrom = 128;
  std::optional<APInt> Length = Bulk.getLengthInBytes();
  if (!isa<MemCpyInst, MemSetInst>(Bulk) || Bulk.isVolatile() || !Length)
    return false;
  Align Word = alignmentOf(Bulk);
  return Word > 1 && Length->uge(Word == 16 ? Chunk : ByBytesFrom);
}

/// Does the part of \p Bulk that has \p Bytes, and starts at \p Offset.
static void emitPart(IRBuilder<> &Builder, MemIntrinsic &Bulk, Value *Offset,
                     uint64_t Bytes) {
  Align Word = alignmentOf(Bulk);
  uint64_t Element = commonAlignment(std::min(Word, Align(4)), Bytes).value();
  Type *Part =
      FixedVectorType::get(Builder.getIntNTy(8 * Element), Bytes / Element);
  Value *Contents =
      isa<MemSetInst>(Bulk)
          ? Builder.CreateBitCast(Builder.CreateVectorSplat(
                                      Bytes, cast<MemSetInst>(Bulk).getValue()),
                                  Part)
          : Builder.CreateAlignedLoad(
                Part,
                Builder.CreateInBoundsPtrAdd(
                    cast<MemCpyInst>(Bulk).getRawSource(), Offset),
                Word);
  Builder.CreateAlignedStore(
      Contents, Builder.CreateInBoundsPtrAdd(Bulk.getRawDest(), Offset), Word);
}

/// A local that a split took out of the entry block would grow the stack.
static void keepLocalsAhead(Instruction &Split) {
  if (Split.getParent()->isEntryBlock())
    for (Instruction &I : make_early_inc_range(
             make_range(Split.getIterator(), Split.getParent()->end())))
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->isStaticAlloca())
        Local->moveBefore(Split.getIterator());
}

static void expand(MemIntrinsic &Bulk) {
  constexpr uint64_t MostWithoutLoop = 8 * Chunk;
  uint64_t Length = cast<ConstantInt>(Bulk.getLength())->getZExtValue();
  IRBuilder<> Builder(&Bulk);
  uint64_t Done = 0;
  if (Length > MostWithoutLoop) {
    keepLocalsAhead(Bulk);
    auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
        Builder.getInt64(Length / Chunk), Bulk.getIterator());
    Builder.SetInsertPoint(Body);
    emitPart(Builder, Bulk,
             Builder.CreateNUWMul(Index, Builder.getInt64(Chunk)), Chunk);
    Builder.SetInsertPoint(&Bulk);
    Done = alignDown(Length, Chunk);
  }
  for (; Done < Length; Done += Chunk)
    emitPart(Builder, Bulk, Builder.getInt64(Done),
             std::min(Chunk, Length - Done));
  Bulk.eraseFromParent();
}

void expandLargeCopies(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  SmallVector<MemIntrinsic *> Large;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Bulk = dyn_cast<MemIntrinsic>(&I);
          Bulk && !F.hasOptNone() && gains(*Bulk))
        Large.push_back(Bulk);
  for (MemIntrinsic *Bulk : Large)
    expand(*Bulk);
}

} // namespace jitspec
