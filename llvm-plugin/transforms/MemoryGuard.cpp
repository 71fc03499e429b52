#include "MemoryGuard.h"
#include "DeviceModule.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace jitspec {

namespace {

struct Word {
  uint64_t Offset, Value;
};

/// By their size in bytes.
using Words = std::map<unsigned, SmallVector<Word>>;

class GuardBuilder {
public:
  GuardBuilder(BasicBlock &Entry, Extent Block)
      : Kernel(*Entry.getParent()), Builder(&Entry),
        WarpsAreFull(Block.isKnown() && Block.X * Block.Y * Block.Z % 32 == 0) {
  }

  Value *testConstant(StringRef Name, const KnownBytes &Bytes);
  /// Goes to \p Slow if the bytes might not be readable.
  Value *testPointer(const Location &Root, const Expectation &Wanted,
                     BasicBlock &Slow);
  void branch(Value *Holds, BasicBlock &Then, BasicBlock &Else) {
    Builder.CreateCondBr(
        Holds, &Then, &Else,
        MDBuilder(Kernel.getContext()).createLikelyBranchWeights());
  }
  Value *both(Value *A, Value *B) { return A ? Builder.CreateAnd(A, B) : B; }

private:
  Value *load(Value *Base, Value *Offset, unsigned Size);
  Value *lookUp(ArrayRef<Word> List, uint64_t Word::*Member, unsigned Size,
                Value *Index);
  Value *testEach(Value *Base, ArrayRef<Word> List, unsigned Size);
  Value *testTogether(Value *Base, ArrayRef<Word> List, unsigned Size);
  BasicBlock *newBlock() {
    return BasicBlock::Create(Kernel.getContext(), "", &Kernel,
                              Builder.GetInsertBlock()->getNextNode());
  }

  Function &Kernel;
  IRBuilder<> Builder;
  bool WarpsAreFull;
};

} // namespace

/// Cuts the bytes into the widest words that lie at multiples of their size.
static Words cutIntoWords(const KnownBytes &Bytes, uint64_t MaxSize) {
  Words Result;
  for (auto Next = Bytes.begin(); Next != Bytes.end();) {
    uint64_t Offset = Next->first, Size = MaxSize, Value = 0;
    while (Offset % Size ||
           std::distance(Next, Bytes.lower_bound(Offset + Size)) !=
               int64_t(Size))
      Size /= 2;
    for (uint64_t I = 0; I < Size; ++I, ++Next)
      Value |= uint64_t{static_cast<uint8_t>(Next->second)} << 8 * I;
    Result[Size].push_back({Offset, Value});
  }
  return Result;
}

Value *GuardBuilder::load(Value *Base, Value *Offset, unsigned Size) {
  LoadInst *Load = Builder.CreateAlignedLoad(Builder.getIntNTy(Size * 8),
                                             Builder.CreatePtrAdd(Base, Offset),
                                             Align(Size));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(Kernel.getContext(), {}));
  return Load;
}

Value *GuardBuilder::lookUp(ArrayRef<Word> List, uint64_t Word::*Member,
                            unsigned Size, Value *Index) {
  auto Elements = map_to_vector(List, [&](const Word &W) -> Constant * {
    return Builder.getIntN(Size * 8, W.*Member);
  });
  auto *T = ArrayType::get(Elements.front()->getType(), Elements.size());
  auto *Table = new GlobalVariable(
      *Kernel.getParent(), T, /*isConstant=*/true, GlobalValue::InternalLinkage,
      ConstantArray::get(T, Elements), "__jitspec_expected", nullptr,
      GlobalValue::NotThreadLocal, GlobalSpace);
  Table->setAlignment(Align(Size));
  return load(Table, Builder.CreateMul(Index, Builder.getInt32(Size)), Size);
}

Value *GuardBuilder::testEach(Value *Base, ArrayRef<Word> List, unsigned Size) {
  Value *Holds = nullptr;
  for (auto [Offset, Expected] : List)
    Holds = both(
        Holds, Builder.CreateICmpEQ(load(Base, Builder.getInt64(Offset), Size),
                                    Builder.getIntN(Size * 8, Expected)));
  return Holds;
}

/// The threads of a warp take a word each, and then vote.
Value *GuardBuilder::testTogether(Value *Base, ArrayRef<Word> List,
                                  unsigned Size) {
  auto Call = [&](Intrinsic::ID Name) {
    return Builder.CreateIntrinsic(Name, {});
  };
  auto Count = [&](Value *Mask) {
    return Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask);
  };
  Value *Mask = Builder.getInt32(~0U), *Lanes = Builder.getInt32(32),
        *Lane = nullptr;
  if (WarpsAreFull) {
    Lane = Call(Intrinsic::nvvm_read_ptx_sreg_laneid);
  } else {
    Mask = Call(Intrinsic::nvvm_activemask);
    Lanes = Count(Mask);
    Lane = Count(Builder.CreateAnd(
        Mask, Call(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt)));
  }

  BasicBlock *Before = Builder.GetInsertBlock(), *Loop = newBlock();
  Builder.CreateBr(Loop);
  Builder.SetInsertPoint(Loop);
  PHINode *Done = Builder.CreatePHI(Builder.getInt32Ty(), 2);
  PHINode *Held = Builder.CreatePHI(Builder.getInt1Ty(), 2);
  Value *Index = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, Builder.CreateAdd(Done, Lane),
      Builder.getInt32(List.size() - 1));
  bool IsDense =
      List.back().Offset - List.front().Offset == (List.size() - 1) * Size;
  Value *Offset =
      IsDense
          ? Builder.CreateAdd(Builder.CreateMul(Index, Builder.getInt32(Size)),
                              Builder.getInt32(List.front().Offset))
          : lookUp(List, &Word::Offset, 4, Index);
  Value *Actual = load(Base, Offset, Size);
  Value *Holds =
      both(Held, Builder.CreateICmpEQ(Actual,
                                      lookUp(List, &Word::Value, Size, Index)));
  Value *Next = Builder.CreateAdd(Done, Lanes);
  Done->addIncoming(Builder.getInt32(0), Before);
  Done->addIncoming(Next, Loop);
  Held->addIncoming(Builder.getTrue(), Before);
  Held->addIncoming(Holds, Loop);

  BasicBlock *After = newBlock();
  Builder.CreateCondBr(
      Builder.CreateICmpULT(Next, Builder.getInt32(List.size())), Loop, After);
  Builder.SetInsertPoint(After);
  return Builder.CreateIntrinsic(Intrinsic::nvvm_vote_all_sync, {Mask, Holds});
}

Value *GuardBuilder::testConstant(StringRef Name, const KnownBytes &Bytes) {
  constexpr size_t Few = 4;
  GlobalVariable *V = Kernel.getParent()->getNamedGlobal(Name);
  Value *Holds = nullptr;
  for (const auto &[Size, List] : cutIntoWords(
           Bytes, std::min<uint64_t>(V->getAlign().valueOrOne().value(), 8)))
    Holds = both(Holds, List.size() <= Few ? testEach(V, List, Size)
                                           : testTogether(V, List, Size));
  return Holds;
}

Value *GuardBuilder::testPointer(const Location &Root,
                                 const Expectation &Wanted, BasicBlock &Slow) {
  Argument *Param = Kernel.getArg(Root.Param);
  Value *Pointer = Param;
  if (Param->hasByValAttr())
    Pointer = Builder.CreateAlignedLoad(
        Builder.getPtrTy(),
        Builder.CreatePtrAdd(Param, Builder.getInt64(Root.Member)),
        commonAlignment(Param->getParamAlign().valueOrOne(), Root.Member));

  // Bytes on the page of one that is readable are readable too.
  constexpr uint64_t PageSize = 4096;
  Words All = cutIntoWords(Wanted.Bytes, 4);
  Value *Address = Builder.CreatePtrToInt(Pointer, Builder.getInt32Ty());
  auto At = [&](uint64_t Offset) {
    return Builder.CreateAdd(Address, Builder.getInt32(Offset));
  };
  auto [First, Last] =
      std::minmax<uint64_t>({Wanted.Readable, Wanted.Bytes.begin()->first,
                             Wanted.Bytes.rbegin()->first});
  Value *Crossed = Builder.CreateAnd(Builder.CreateXor(At(First), At(Last)),
                                     static_cast<uint32_t>(-PageSize));
  Value *Misaligned = Builder.CreateAnd(Address, All.rbegin()->first - 1);
  BasicBlock *Safe = newBlock();
  branch(Builder.CreateIsNull(Builder.CreateOr(Crossed, Misaligned)), *Safe,
         Slow);
  Builder.SetInsertPoint(Safe);

  Value *Holds = nullptr;
  for (const auto &[Size, List] : All)
    Holds = both(Holds, testEach(Pointer, List, Size));
  return Holds;
}

void emitGuard(BasicBlock &Entry, const std::map<Location, Expectation> &Roots,
               Extent Block, BasicBlock &Fast, BasicBlock &Slow) {
  GuardBuilder Guard(Entry, Block);
  Value *Holds = nullptr;
  for (const auto &[Root, Wanted] : Roots)
    Holds =
        Guard.both(Holds, Root.isConstant()
                              ? Guard.testConstant(Root.Variable, Wanted.Bytes)
                              : Guard.testPointer(Root, Wanted, Slow));
  Guard.branch(Holds, Fast, Slow);
}

} // namespace jitspec
