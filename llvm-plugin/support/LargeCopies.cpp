#include "LargeCopies.h"
#include "StructCopies.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace jitspec {

/// The bytes that are loaded before any is stored.
static constexpr uint64_t Chunk = 32;

static Align alignmentOf(const MemIntrinsic &Bulk) {
  auto Of = [&](Value *Pointer, MaybeAlign Claimed) {
    return trustsAlignmentOfStructs()
               ? Claimed.valueOrOne()
               : getKnownAlignment(Pointer, Bulk.getDataLayout());
  };
  Align Least = std::min(Of(Bulk.getRawDest(), Bulk.getDestAlign()), Align(16));
  if (const auto *Copy = dyn_cast<MemCpyInst>(&Bulk))
    return std::min(Least, Of(Copy->getRawSource(), Copy->getSourceAlign()));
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

static void emitChunk(IRBuilder<> &Builder, MemIntrinsic &Bulk, Align Word,
                      Value *Offset) {
  uint64_t Element = std::min(Word, Align(4)).value();
  Type *Words =
      FixedVectorType::get(Builder.getIntNTy(8 * Element), Chunk / Element);
  Value *Contents = nullptr;
  if (auto *Fill = dyn_cast<MemSetInst>(&Bulk))
    Contents = Builder.CreateBitCast(
        Builder.CreateVectorSplat(Chunk, Fill->getValue()), Words);
  else
    Contents = Builder.CreateAlignedLoad(
        Words,
        Builder.CreateInBoundsPtrAdd(cast<MemCpyInst>(Bulk).getRawSource(),
                                     Offset),
        Word);
  Builder.CreateAlignedStore(
      Contents, Builder.CreateInBoundsPtrAdd(Bulk.getRawDest(), Offset), Word);
}

/// Leaves \p Bulk the bytes from \p Start on, which the back end does well.
static void keepTail(MemIntrinsic &Bulk, Align Word, uint64_t Start,
                     uint64_t Length) {
  IRBuilder<> Builder(&Bulk);
  Value *Offset = Builder.getInt64(Start);
  Bulk.setDest(Builder.CreateInBoundsPtrAdd(Bulk.getRawDest(), Offset));
  Bulk.setDestAlignment(Word);
  if (auto *Copy = dyn_cast<MemCpyInst>(&Bulk)) {
    Copy->setSource(Builder.CreateInBoundsPtrAdd(Copy->getRawSource(), Offset));
    Copy->setSourceAlignment(Word);
    Copy->removeParamAttr(1, Attribute::Dereferenceable);
  }
  Bulk.removeParamAttr(0, Attribute::Dereferenceable);
  Bulk.setAAMetadata(AAMDNodes());
  Bulk.setLength(Length - Start);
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
  constexpr uint64_t MostWithoutLoop = 8;
  uint64_t Length = cast<ConstantInt>(Bulk.getLength())->getZExtValue();
  uint64_t Chunks = Length / Chunk;
  Align Word = alignmentOf(Bulk);
  IRBuilder<> Builder(&Bulk);
  if (Chunks > MostWithoutLoop) {
    keepLocalsAhead(Bulk);
    auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
        Builder.getInt64(Chunks), Bulk.getIterator());
    Builder.SetInsertPoint(Body);
    emitChunk(Builder, Bulk, Word,
              Builder.CreateNUWMul(Index, Builder.getInt64(Chunk)));
  } else {
    for (uint64_t Index = 0; Index < Chunks; ++Index)
      emitChunk(Builder, Bulk, Word, Builder.getInt64(Index * Chunk));
  }
  if (Length % Chunk)
    keepTail(Bulk, Word, Chunks * Chunk, Length);
  else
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
