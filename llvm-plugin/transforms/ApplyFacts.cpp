// The kernel keeps its parameters, so that it is launched as the original is;
// it only stops reading those that are known. A partly known integer is masked,
// which changes nothing at run time but is understood by every later pass and
// by ptxas, as llvm.assume is not.

#include "ApplyFacts.h"
#include "Parameters.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace jitspec {

/// No instruction gains from more.
static constexpr unsigned MaxAlignmentBits = 8;

/// What is known of a value of type \p T at that place. It may span several
/// facts, or part of one.
static KnownBits knownAt(const Facts &F, ParameterPlace Place, Type *T) {
  const DataLayout &DL = Place.Param->getParent()->getDataLayout();
  uint64_t Size = DL.getTypeStoreSize(T);
  KnownBits Known(Size * 8);
  for (const FieldFact &Fact : F.Fields) {
    if (Fact.Param != Place.Param->getArgNo())
      continue;
    for (unsigned Byte = 0; Byte < Fact.Size; ++Byte) {
      uint64_t At = uint64_t{Fact.Offset} + Byte - Place.Offset;
      if (At >= Size)
        continue;
      Known.One.insertBits(Fact.Bits >> Byte * 8 & 0xff, At * 8, 8);
      Known.Zero.insertBits((Fact.Mask & ~Fact.Bits) >> Byte * 8 & 0xff, At * 8,
                            8);
    }
  }
  return Known.anyextOrTrunc(DL.getTypeSizeInBits(T));
}

static void annotate(Value &V, Attribute Fact, unsigned Kind, MDNode *Node) {
  if (auto *Param = dyn_cast<Argument>(&V))
    Param->addAttr(Fact);
  else
    cast<LoadInst>(V).setMetadata(Kind, Node);
}

/// \p V is a parameter, or a load from one that comes just before \p Next.
static bool fold(Value &V, const Facts &F, ParameterPlace Place,
                 BasicBlock::iterator Next) {
  Type *T = V.getType();
  if (V.use_empty() || !T->isSingleValueType() ||
      (T->isVectorTy() && T->isPtrOrPtrVectorTy()))
    return false;
  KnownBits Known = knownAt(F, Place, T);
  if (Known.isUnknown())
    return false;
  LLVMContext &Context = V.getContext();
  IRBuilder<> Builder(Next->getParent(), Next);
  if (Known.isConstant()) {
    V.replaceAllUsesWith(
        Builder.CreateBitOrPointerCast(Builder.getInt(Known.getConstant()), T));
    return true;
  }
  if (T->isPointerTy()) {
    Align Alignment(
        1U << std::min(Known.countMinTrailingZeros(), MaxAlignmentBits));
    annotate(V, Attribute::getWithAlignment(Context, Alignment),
             LLVMContext::MD_align,
             MDNode::get(Context, ConstantAsMetadata::get(
                                      Builder.getInt64(Alignment.value()))));
    return true;
  }
  if (!T->isIntegerTy())
    return false;

  // A range costs no instruction, so the mask is only for what it cannot say.
  unsigned High = Known.countMinLeadingZeros();
  if (High) {
    ConstantRange Range = ConstantRange::fromKnownBits(Known, false);
    annotate(
        V, Attribute::get(Context, Attribute::Range, Range),
        LLVMContext::MD_range,
        MDBuilder(Context).createRange(Range.getLower(), Range.getUpper()));
  }
  if ((Known.Zero | Known.One).popcount() > High) {
    SmallVector<Use *> Uses(make_pointer_range(V.uses()));
    Value *Masked =
        Builder.CreateOr(Builder.CreateAnd(&V, ~Known.Zero), Known.One);
    for (Use *U : Uses)
      U->set(Masked);
  }
  return true;
}

bool foldFields(Function &Kernel, const Facts &F) {
  SmallVector<bool> Unchanged(Kernel.arg_size());
  for (const Argument &Param : Kernel.args())
    Unchanged[Param.getArgNo()] = isUnchangedStruct(Param);
  bool Changed = false;
  for (Instruction &I : instructions(Kernel))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      if (std::optional<ParameterPlace> Place = placeOf(*Load))
        if (Unchanged[Place->Param->getArgNo()])
          Changed |= fold(I, F, *Place, std::next(I.getIterator()));
  return Changed;
}

/// \p Index is "tid" or "ctaid".
static void foldExtent(Module &M, StringRef Index, Extent Sizes) {
  for (auto [Axis, Size] :
       {std::pair{".x", Sizes.X}, {".y", Sizes.Y}, {".z", Sizes.Z}}) {
    for (StringRef Prefix : {"", "n"}) {
      Function *Read = M.getFunction(
          ("llvm.nvvm.read.ptx.sreg." + Prefix + Index + Axis).str());
      if (!Size || !Read)
        continue;
      for (User *U : make_early_inc_range(Read->users())) {
        auto *Call = cast<CallInst>(U);
        if (Prefix.empty() && Size > 1) {
          Call->addRangeRetAttr({APInt(32, 0), APInt(32, Size)});
          continue;
        }
        Call->replaceAllUsesWith(
            ConstantInt::get(Call->getType(), Prefix.empty() ? 0 : Size));
        Call->eraseFromParent();
      }
    }
  }
}

void applyFacts(Function &Kernel, const Facts &F) {
  for (Argument &Param : Kernel.args())
    if (!Param.hasByValAttr())
      fold(Param, F, {&Param, 0},
           Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());

  Module &M = *Kernel.getParent();
  foldExtent(M, "tid", F.Block);
  foldExtent(M, "ctaid", F.Grid);

  // It stays a proxy: if its address is seen, that must be the home's.
  for (const ConstantFact &Fact : F.Constants)
    if (GlobalVariable *V = M.getNamedGlobal(Fact.Variable)) {
      V->replaceInitializer(ConstantDataArray::getString(
          M.getContext(), Fact.Contents.Bytes, /*AddNull=*/false));
      V->setLinkage(GlobalValue::WeakODRLinkage);
    }
}

} // namespace jitspec
