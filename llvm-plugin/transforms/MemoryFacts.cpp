#include "MemoryFacts.h"
#include "Cells.h"
#include "CertainReads.h"
#include "DeviceModule.h"
#include "ScalarAnalyses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {

/// Both branches get the registers that either needs.
static void keepLoopsRolled(Function &F) {
  DominatorTree Dominators(F);
  for (LoopInfo Loops(Dominators); Loop *L : Loops.getLoopsInPreorder())
    L->setLoopAlreadyUnrolled();
}

MemoryFacts::MemoryFacts(Function &Kernel, const KernelInfo &Info,
                         const Facts &F)
    : Kernel(Kernel), Block(F.Block) {
  if (F.Memory.empty())
    return;
  std::map<Location, uint32_t> Certain = findCertainReads(Kernel, F);
  bool PointersAreSafe = all_of(F.Memory, [&](const MemoryFact &Fact) {
    return Fact.At.isConstant() || Certain.contains(Fact.At.root());
  });
  bool ProvesDistinct =
      F.Distinct && Info.Touched.Offsets.uses(Formula::Op::Cell);
  KeepsDistinct = !ProvesDistinct || PointersAreSafe;

  for (const auto &[At, Contents] : F.Memory) {
    if (!At.isConstant() && !PointersAreSafe)
      continue;
    for (auto [I, Byte] : enumerate(Contents.Bytes))
      Known[At.root()][At.Offset + I] = Byte;
    if (!At.isConstant())
      Used[At.root()].Readable = Certain[At.root()];
    if (ProvesDistinct && Contents.Bytes.size() <= 8)
      use(At, Contents.Bytes.size());
  }
  if (Known.empty())
    return;
  ValueToValueMapTy Unused;
  Slow = CloneFunction(&Kernel, Unused);
  Slow->setLinkage(GlobalValue::ExternalLinkage);
  Slow->setComdat(nullptr);
  keepLoopsRolled(*Slow);
}

std::optional<std::string> MemoryFacts::use(const Location &At, uint64_t Size) {
  auto Root = Known.find(At.root());
  if (Root == Known.end())
    return std::nullopt;
  auto First = Root->second.lower_bound(At.Offset);
  auto End = Root->second.lower_bound(At.Offset + Size);
  if (static_cast<uint64_t>(std::distance(First, End)) != Size)
    return std::nullopt;
  Used[At.root()].Bytes.insert(First, End);
  auto Bytes = make_second_range(make_range(First, End));
  return std::string(Bytes.begin(), Bytes.end());
}

bool MemoryFacts::foldLoads() {
  const DataLayout &DL = Kernel.getDataLayout();
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Known.empty() || !Load || !Load->isSimple() ||
        I.getType()->isPtrOrPtrVectorTy())
      continue;
    std::optional<Location> At = locationOf(*Load->getPointerOperand(), DL);
    std::optional<std::string> Bytes =
        At ? use(*At, DL.getTypeStoreSize(I.getType())) : std::nullopt;
    if (Constant *Value = Bytes ? ConstantFoldLoadFromConst(
                                      ConstantDataArray::getString(
                                          I.getContext(), *Bytes, false),
                                      I.getType(), DL)
                                : nullptr) {
      I.replaceAllUsesWith(Value);
      I.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

/// Null unless only element addresses lead from \p V to \p Pointer.
static Value *offsetFrom(const GlobalVariable &V, Value *Pointer,
                         IRBuilder<> &Builder) {
  if (Pointer == &V)
    return Builder.getInt64(0);
  auto *GEP = dyn_cast<GEPOperator>(Pointer);
  if (!GEP && !isa<AddrSpaceCastOperator>(Pointer))
    return nullptr;
  Value *Base = offsetFrom(V, cast<User>(Pointer)->getOperand(0), Builder);
  if (!Base || !GEP)
    return Base;
  return Builder.CreateAdd(Base,
                           emitGEPOffset(&Builder, V.getDataLayout(), GEP));
}

void MemoryFacts::copyTables() {
  if (!Slow)
    return;
  Module &M = *Kernel.getParent();
  ScalarAnalyses Analyses(Kernel);

  struct Reads {
    uint64_t Begin = UINT64_MAX, End = 0;
    SmallVector<std::pair<LoadInst *, Value *>> Offsets;
  };
  MapVector<GlobalVariable *, Reads> Tables;
  for (Instruction &I : instructions(Kernel)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    auto *V = Load && Load->isSimple()
                  ? dyn_cast<GlobalVariable>(
                        getUnderlyingObject(Load->getPointerOperand(), 0))
                  : nullptr;
    if (!V || !Known.contains({V->getName().str()}))
      continue;
    IRBuilder<> Builder(Load);
    Value *Offset = offsetFrom(*V, Load->getPointerOperand(), Builder);
    if (!Offset)
      continue;
    // A read stays inside its variable, but not always inside its member.
    uint64_t Whole = M.getDataLayout().getTypeAllocSize(V->getValueType());
    ConstantRange Range = Analyses.unsignedRange(Offset);
    uint64_t Begin = Range.getUnsignedMin().getLimitedValue(Whole);
    uint64_t End = std::min<uint64_t>(
        Whole, Range.getUnsignedMax().getLimitedValue(Whole) +
                   M.getDataLayout().getTypeStoreSize(I.getType()));
    if (!use({V->getName().str(), 0, 0, static_cast<uint32_t>(Begin)},
             End - Begin))
      continue;
    Reads &Table = Tables[V];
    Table.Begin = std::min(Table.Begin, alignDown(Begin, 16));
    Table.End = std::max(Table.End, End);
    Table.Offsets.emplace_back(Load, Offset);
  }

  for (auto &[V, Table] : Tables) {
    std::string Bytes(Table.End - Table.Begin, '\0');
    for (auto [At, Byte] : Known[{V->getName().str()}])
      if (At - Table.Begin < Bytes.size())
        Bytes[At - Table.Begin] = Byte;
    Constant *Contents =
        ConstantDataArray::getString(M.getContext(), Bytes, false);
    auto *Copy = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                    GlobalValue::InternalLinkage, Contents,
                                    "__jitspec_table", nullptr,
                                    GlobalValue::NotThreadLocal, ConstantSpace);
    Copy->setAlignment(Align(16));
    for (auto [Load, Offset] : Table.Offsets) {
      IRBuilder<> Builder(Load);
      Load->setOperand(
          0,
          Builder.CreatePtrAdd(
              Copy, Builder.CreateSub(Offset, Builder.getInt64(Table.Begin))));
    }
  }
}

/// Moves the code of \p From to the end of \p To, and returns where it starts.
static BasicBlock *moveCode(Function &From, Function &To) {
  stripDebugInfo(From);
  if (DISubprogram *Scope = To.getSubprogram())
    for (Instruction &I : instructions(From))
      I.setDebugLoc(DILocation::get(To.getContext(), 0, 0, Scope));
  for (auto [Old, New] : zip(From.args(), To.args()))
    Old.replaceAllUsesWith(&New);
  // What was inferred from the fast code alone need not hold of both.
  To.setAttributes(From.getAttributes());
  To.removeFnAttr(Attribute::Memory);
  BasicBlock *Start = &From.getEntryBlock();
  To.splice(To.end(), &From);
  return Start;
}

void MemoryFacts::guard() {
  if (!Slow)
    return;
  // A variable is gone if neither branch needs it.
  std::erase_if(Used, [&](const auto &Root) {
    return Root.second.Bytes.empty() ||
           (Root.first.isConstant() &&
            !Kernel.getParent()->getNamedGlobal(Root.first.Variable));
  });
  if (!Used.empty()) {
    BasicBlock *Fast = &Kernel.getEntryBlock(),
               *Other = moveCode(*Slow, Kernel);
    auto *Entry = BasicBlock::Create(Kernel.getContext(), "", &Kernel, Fast);
    for (BasicBlock *Start : {Fast, Other})
      for (Instruction &I : make_early_inc_range(*Start))
        if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
          I.moveBefore(*Entry, Entry->end());
    emitGuard(*Entry, Used, Block, *Fast, *Other);
  }
  std::exchange(Slow, nullptr)->eraseFromParent();
}

} // namespace jitspec
