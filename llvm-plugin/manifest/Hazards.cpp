// A kernel compiled on its own lives in another module than the program's
// variables and functions. Addresses bridge the gap for variables, but function
// pointers are indices into one module, and some instructions need a variable
// in its own address space. Whatever is doubtful counts as a hazard.

#include "Hazards.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitspec {

static constexpr unsigned bit(Hazard H) {
  return 1U << static_cast<unsigned>(H);
}

/// Neither is a hazard alone: a variant sees a __constant__ in global memory.
static constexpr unsigned UsesConstant = 1U << 30, TestsForGlobal = 1U << 31;

static constexpr unsigned CallsPointer = 1U << 29, MakesPointer = 1U << 28;

static bool holdsFunction(const Value *V) {
  if (const auto *G = dyn_cast<GlobalValue>(V))
    return isa_and_nonnull<Function>(G->getAliaseeObject());
  const auto *C = dyn_cast<Constant>(V);
  return C && any_of(C->operand_values(), holdsFunction);
}

static bool inConstantSpace(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == ConstantSpace;
}

static unsigned ofAssembly(StringRef Text, const Module &M) {
  static const Regex Calls("(^|[^[:alnum:]_.%$])call[.[:space:]]");
  static const Regex Declares("(^|[[:space:];{])\\.(global|extern)");
  unsigned Found = 0;
  if (Calls.match(Text))
    Found |= bit(Hazard::FunctionPointer);
  if (Text.contains(".const") || Declares.match(Text) ||
      !M.getModuleInlineAsm().empty())
    Found |= bit(Hazard::VariableInPlace);
  if (Text.contains("isspacep.global"))
    Found |= TestsForGlobal;
  for (GlobalValue *G : namedInAssembly(Text, M)) {
    if (isa<Function>(G))
      Found |= bit(Hazard::FunctionPointer);
    else if (G->getAddressSpace() != SharedSpace)
      Found |= bit(Hazard::VariableInPlace);
  }
  return Found;
}

bool isProvidedByDriver(StringRef Name) {
  return is_contained(
      {"vprintf", "malloc", "free", "__assertfail", "cudaGraphSetConditional"},
      Name);
}

static unsigned ofDeclaration(const Function &F) {
  StringRef Name = F.getName();
  if (Name == "llvm.nvvm.isspacep.global")
    return TestsForGlobal;
  if (Name == "llvm.nvvm.isspacep.const" ||
      Name.starts_with("llvm.nvvm.texsurf.handle"))
    return bit(Hazard::VariableInPlace);
  if (F.isIntrinsic() || Name == "__nvvm_reflect" || isProvidedByDriver(Name))
    return 0;
  if (Name.starts_with("cuda") || Name.starts_with("__cudaCDP"))
    return bit(Hazard::DeviceLaunch);
  return bit(Hazard::ExternalSymbol);
}

static unsigned ofFunction(const Function &F) {
  if (F.isDeclaration())
    return ofDeclaration(F);
  unsigned Found = 0;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Call->isIndirectCall())
      Found |= CallsPointer;
    for (const Use &Operand : I.operands()) {
      if (const auto *Asm = dyn_cast<InlineAsm>(Operand))
        Found |= ofAssembly(Asm->getAsmString(), *F.getParent());
      else if (!(Call && Call->isCallee(&Operand)) && holdsFunction(Operand))
        Found |= MakesPointer;
      else if (inConstantSpace(Operand))
        Found |= bit(Hazard::VariableInPlace);
    }
  }
  return Found;
}

static unsigned ofVariable(const GlobalVariable &V) {
  // Clang declares threadIdx and its like, but never reads them.
  if (V.isDeclaration())
    return V.getAddressSpace() == SharedSpace || V.hasExternalWeakLinkage()
               ? 0
               : bit(Hazard::ExternalSymbol);
  unsigned Found = 0;
  if (holdsFunction(V.getInitializer()))
    Found |= MakesPointer;
  if (isPinned(V) && inConstantSpace(&V)) {
    Found |= UsesConstant;
    if (any_of(V.users(), IsaPred<GEPOperator>))
      Found |= bit(Hazard::VariableInPlace);
  }
  return Found;
}

unsigned HazardFinder::bitsOf(const GlobalSet &Reached) {
  unsigned Found = 0;
  for (GlobalValue *G : Reached) {
    auto [Entry, New] = Known.try_emplace(G);
    if (New) {
      if (auto *F = dyn_cast<Function>(G))
        Entry->second = ofFunction(*F);
      else if (auto *V = dyn_cast<GlobalVariable>(G))
        Entry->second = ofVariable(*V);
      else if (!holdsFunction(G))
        Entry->second = bit(Hazard::VariableInPlace);
    }
    Found |= Entry->second;
  }
  if ((Found & UsesConstant) && (Found & TestsForGlobal))
    Found |= bit(Hazard::VariableInPlace);

  return Found;
}

static std::vector<Hazard> listOf(unsigned Found) {
  std::vector<Hazard> Hazards;
  for (size_t I = 0; I < enumNames(Hazard()).size(); ++I)
    if (Found & bit(static_cast<Hazard>(I)))
      Hazards.push_back(static_cast<Hazard>(I));
  return Hazards;
}

PointerUse HazardFinder::pointerUse(const GlobalSet &Reached) {
  unsigned Found = bitsOf(Reached);
  if (Found & MakesPointer)
    return PointerUse::Any;
  return Found & CallsPointer ? PointerUse::OnlyCalls : PointerUse::None;
}

std::vector<Hazard> HazardFinder::findLasting(const GlobalSet &Reached) {
  return listOf(bitsOf(Reached));
}

std::vector<Hazard> HazardFinder::find(const GlobalSet &Reached) {
  bool Uses = pointerUse(Reached) != PointerUse::None;
  return listOf(bitsOf(Reached) | (Uses ? bit(Hazard::FunctionPointer) : 0));
}

StringRef explain(Hazard H) {
  switch (H) {
  case Hazard::FunctionPointer:
    return "makes or calls a function pointer";
  case Hazard::DeviceLaunch:
    return "uses the device runtime";
  case Hazard::ExternalSymbol:
    return "needs a symbol from the device linker";
  case Hazard::VariableInPlace:
    return "depends on where a variable is placed";
  }
  llvm_unreachable("unknown hazard");
}

} // namespace jitspec
