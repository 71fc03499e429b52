#include "Cells.h"
#include "Demand.h"
#include "DeviceModule.h"
#include "Parameters.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

using namespace llvm;

namespace jitspec {

/// Each cell behind a pointer costs every thread a load and a comparison.
static constexpr uint32_t MaxStructSize = 512, MaxCellsBehindPointers = 16;
static constexpr uint32_t MaxTableSize = 4096;

static const GlobalVariable *asConstant(const Value *Object) {
  // A proxy has lost its address space and its initializer.
  const auto *V = dyn_cast<GlobalVariable>(Object);
  bool Is = V && (V->isThreadLocal() ? V->isConstant() && V->isDeclaration()
                                     : V->getAddressSpace() == ConstantSpace &&
                                           !isImmutable(*V));
  return Is ? V : nullptr;
}

std::optional<Location> locationOf(const Value &Pointer, const DataLayout &DL) {
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer.getType()), 0);
  const Value *Base = Pointer.stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  if (Offset.ugt(UINT16_MAX))
    return std::nullopt;
  auto At = static_cast<uint32_t>(Offset.getZExtValue());
  if (asConstant(Base))
    return Location{Base->getName().str(), 0, 0, At};
  if (std::optional<ParameterPlace> Field = sourceOf(*Base))
    return Location{"", Field->Param->getArgNo(),
                    static_cast<uint32_t>(Field->Offset), At};
  return std::nullopt;
}

bool mayReadSize(const LoadInst &Load) {
  std::optional<Location> At =
      locationOf(*Load.getPointerOperand(), Load.getDataLayout());
  return At && !At->isConstant() && At->Offset < MaxStructSize &&
         Load.isSimple() && Load.getType()->isIntegerTy() &&
         Load.getType()->getIntegerBitWidth() <= 64;
}

/// The array that \p Pointer points into, or else all of \p V.
static Cell tableAround(const Value *Pointer, const GlobalVariable &V) {
  const DataLayout &DL = V.getDataLayout();
  uint64_t Whole = DL.getTypeAllocSize(V.getValueType());
  while (const auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Pointer = GEP->getPointerOperand();
    std::optional<Location> At = locationOf(*Pointer, DL);
    uint64_t Size = DL.getTypeAllocSize(GEP->getSourceElementType());
    if (At && GEP->getSourceElementType()->isAggregateType() &&
        GEP->getNumIndices() > 1 && isa<ConstantInt>(GEP->getOperand(1)) &&
        cast<ConstantInt>(GEP->getOperand(1))->isZero() &&
        At->Offset + Size <= Whole)
      return {*At, static_cast<uint32_t>(Size), Cell::Use::Table};
  }
  return {{V.getName().str()}, static_cast<uint32_t>(Whole), Cell::Use::Table};
}

/// \p T is what is read, if that is one value.
static void addConstantCells(const Value *Pointer, Type *T,
                             std::vector<Cell> &Cells, const DataLayout &DL) {
  for (const Value *Object : objectsOf(Pointer)) {
    const GlobalVariable *V = asConstant(Object);
    if (!V)
      continue;
    bool IsAddress = T && T->isPtrOrPtrVectorTy();
    if (std::optional<Location> At =
            T ? locationOf(*Pointer, DL) : std::nullopt) {
      Cells.push_back({*At, static_cast<uint32_t>(DL.getTypeStoreSize(T)),
                       IsAddress ? Cell::Use::Address : Cell::Use::Scalar});
      continue;
    }
    Cell &Table = Cells.emplace_back(tableAround(Pointer, *V));
    if (IsAddress || Table.Size > MaxTableSize)
      Table = {Table.At.root(), 0, Cell::Use::Unknown};
  }
}

/// Sorts the cells, and joins those that overlap.
static std::vector<Cell> join(std::vector<Cell> Cells) {
  sort(Cells, [](const Cell &A, const Cell &B) {
    return std::tie(A.At, A.Size, A.Kind) < std::tie(B.At, B.Size, B.Kind);
  });
  std::vector<Cell> Joined;
  std::map<Location, uint32_t> Starts;
  for (const Cell &C : Cells) {
    Cell *Last = Joined.empty() ? nullptr : &Joined.back();
    uint32_t End = C.At.Offset + C.Size;
    uint32_t Start = Starts.try_emplace(C.At.root(), C.At.Offset).first->second;
    if (End - Start > Cell::MaxSpan) {
      if (!Last || Last->Kind != Cell::Use::Unknown)
        Joined.push_back({C.At, 0, Cell::Use::Unknown});
    } else if (Last && Last->At.root() == C.At.root() &&
               C.At.Offset <
                   Last->At.Offset + std::max(Last->Size, !C.Size + 0U)) {
      Last->Size = std::max(Last->Size, End - Last->At.Offset);
      Last->Kind = std::max(Last->Kind, C.Kind);
    } else {
      Joined.push_back(C);
    }
  }
  return Joined;
}

std::vector<Cell> findCells(Function &Kernel, const KernelInfo &Info) {
  const DataLayout &DL = Kernel.getDataLayout();
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  DemandAnalysis Demands(Kernel, Loops);
  std::vector<Cell> Cells, Sizes;
  for (const Instruction &I : instructions(Kernel)) {
    if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
      addConstantCells(Copy->getSource(), nullptr, Cells, DL);
    const auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load)
      continue;
    Demand D = Demands.of(I);
    // A pointer that is copied as an integer is one all the same.
    bool IsAddress = I.getType()->isIntegerTy(64) &&
                     (D.Uses & (Demand::Dereferenced | Demand::Handle));
    addConstantCells(Load->getPointerOperand(),
                     IsAddress ? Load->getPointerOperandType() : I.getType(),
                     Cells, DL);
    if (IsAddress || !mayReadSize(*Load) || !D.Weight)
      continue;
    Location At = *locationOf(*Load->getPointerOperand(), DL);
    std::optional<uint32_t> Pointer = Info.findField(At.Param, At.Member);
    if (Pointer && is_contained(Info.Touched.Read, *Pointer))
      Sizes.push_back(
          {At, static_cast<uint32_t>(DL.getTypeStoreSize(I.getType()))});
  }
  erase_if(Cells, [&](const Cell &C) {
    return !is_contained(Info.Variables, C.At.Variable);
  });
  Sizes = join(std::move(Sizes));
  append_range(Cells, ArrayRef(Sizes).take_front(MaxCellsBehindPointers));
  return join(std::move(Cells));
}

} // namespace jitspec
