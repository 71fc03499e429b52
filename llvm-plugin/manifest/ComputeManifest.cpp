// Puts the manifest together. What must be safe (hashes, most hazards) is read
// from the module as it is embedded; what must be precise (fields, weights)
// from the flattened kernels. Function pointers are judged on those too,
// because libraries such as libcu++ pass functions to helpers that are then
// inlined.

#include "ComputeManifest.h"
#include "AccessBounds.h"
#include "Approximations.h"
#include "CalledPointers.h"
#include "Cells.h"
#include "ContentHasher.h"
#include "Effects.h"
#include "Fields.h"
#include "Flatten.h"
#include "Footprint.h"
#include "Hazards.h"
#include "Isolate.h"
#include "Mergeable.h"
#include "Replaceable.h"
#include "Variables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitspec {

static uint32_t declaredThreads(const Function &Kernel) {
  uint32_t Threads = 1, Size = 0;
  for (StringRef Text :
       split(Kernel.getFnAttribute("nvvm.reqntid").getValueAsString(), ','))
    Threads *= to_integer(Text.trim(), Size) ? Size : 0;
  return Kernel.hasFnAttribute("nvvm.reqntid") ? Threads : 0;
}

/// Everything that is read from the kernel before it is flattened.
static KernelInfo describeReach(Function &Kernel, const ModuleInfo &Module,
                                const ContentHasher &Hasher,
                                ReferenceGraph &Graph, HazardFinder &Hazards) {
  KernelInfo Info{.Name = Kernel.getName().str()};
  Info.DeclaredThreads = declaredThreads(Kernel);
  GlobalSet Reached = Graph.reach({&Kernel});
  for (GlobalValue *G : Reached)
    if (isa<Function>(G) && isReplaceable(*cast<Function>(G)))
      Info.Replaceables.push_back(G->getName().str());

  // Flattening folds the loads from such a table, but a variant makes them,
  // and gets the home module's pointers.
  bool ReadsHomePointers = any_of(Reached, [](GlobalValue *G) {
    return !isCopiedIntoVariant(*G) && isImmutable(*cast<GlobalVariable>(G));
  });
  Info.Hazards =
      ReadsHomePointers ? Hazards.find(Reached) : Hazards.findLasting(Reached);

  // Facts name these, so the hash must tell them apart.
  std::string Salt;
  for (GlobalValue *G : Graph.reach({&Kernel}, isCopiedIntoVariant))
    if (const VariableInfo *V = Module.findVariable(G->getName())) {
      Info.Variables.push_back(V->Name);
      (Salt += V->Constant ? V->Name : "") += '\0';
    }
  // Assembly may name shared memory, which is no reference that the IR shows.
  SmallVector<GlobalValue *> Roots{&Kernel};
  copy_if(Reached, std::back_inserter(Roots),
          [](GlobalValue *G) { return G->getAddressSpace() == SharedSpace; });
  Info.Hash = Hasher.hash(Roots, Salt);
  return Info;
}

static void listCalledPointers(Function &Kernel, KernelInfo &Info) {
  for (const CalledPointer &Pointer : findCalledPointers(Kernel)) {
    std::optional<uint32_t> Index =
        Info.findField(Pointer.Param, Pointer.Offset);
    if (!Index || Info.Fields[*Index].Size != 8)
      return Info.CalledPointers.clear();
    Info.CalledPointers.push_back(*Index);
  }
}

static bool canPoll(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (Callee &&
      (!Callee->isDeclaration() || isProvidedByDriver(Callee->getName())))
    return false;
  return !staysInBlock(I);
}

/// Whether a loop of \p F could wait for something outside its block.
static bool maySpin(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  return !isLibdevice(F) && any_of(instructions(F), [&](const Instruction &I) {
    // Assembly may hold a loop, and so may the caller of a function.
    bool Repeats = !isKernel(F) || Cycles.getCycle(I.getParent()) ||
                   operationOf(I).contains("bra");
    return Repeats && canPoll(I) && !isa<StoreInst, FenceInst>(I) &&
           (isa<CallBase>(I) ||
            !all_of(objectsOf(I.getOperand(0)), [](const Value *Object) {
              return Object->getType()->getPointerAddressSpace() == SharedSpace;
            }));
  });
}

static void describeFlattened(Function &Kernel, const GlobalSet &Reached,
                              PointerUse Pointers, KernelInfo &Info) {
  describeFields(Kernel, Info);
  if (Info.Hazards.empty() && Pointers == PointerUse::OnlyCalls)
    listCalledPointers(Kernel, Info);
  if (Pointers != PointerUse::None &&
      !is_contained(Info.Hazards, Hazard::FunctionPointer))
    Info.Hazards.insert(Info.Hazards.begin(), Hazard::FunctionPointer);
  if (Info.Hazards.empty()) {
    Info.Touched = findFootprint(Kernel, Info);
    Info.Reversible = isReversible(Kernel);
    Info.Mergeable = isMergeable(Kernel);
    Info.Solitary = Info.Mergeable && isSolitary(Kernel);
  }
  bool Spins = false;
  for (GlobalValue *G : Reached)
    if (auto *F = dyn_cast<Function>(G)) {
      Info.Instructions += F->getInstructionCount();
      Info.Divides |= any_of(instructions(*F), isSlowForZero);
      Info.MayWait |= !isLibdevice(*F) && any_of(instructions(*F), canPoll);
      Spins |= !F->isDeclaration() && maySpin(*F);
    }
  Info.NeverSpins = Info.MayWait && !Spins;
}

/// Facts refer to the cells and bounds, so the hash must cover them.
static void describeMemory(Function &Kernel, KernelInfo &Info) {
  if (!Info.Hazards.empty())
    return;
  Info.Cells = findCells(Kernel, Info);
  boundAccesses(Kernel, Info);
  Info.Hash =
      contentHash(Info.Hash + toJsonText(Info.Cells) +
                  toJsonText(Info.Touched.Bounds) + Info.Touched.Offsets.str());
}

/// A home module shows the names of its roots, so they count.
static std::string hashOf(ArrayRef<GlobalValue *> Roots,
                          const ModuleInfo &Module,
                          const ContentHasher &Hasher) {
  std::string Salt;
  for (GlobalValue *G : Roots)
    (Salt += G->getName()) += '\0';
  for (const VariableInfo &V : Module.Variables)
    Salt += V.Managed ? 'm' : '-';
  return Hasher.hash(Roots, Salt);
}

Manifest computeManifest(std::unique_ptr<Module> M, Arch Target,
                         const CodegenFlags &Flags) {
  Manifest Result{
      {.Target = Target, .Flags = Flags, .Variables = describeVariables(*M)}};
  describeFunctions(*M, Result.Module);
  ContentHasher Hasher(*M);
  ReferenceGraph Graph;
  HazardFinder Hazards;
  DenseMap<const Function *, StringRef> Lambdas = lambdaPlaces(*M);
  for (Function &F : *M)
    if (isKernel(F)) {
      Result.Kernels.push_back(
          describeReach(F, Result.Module, Hasher, Graph, Hazards));
      Result.Kernels.back().Lambda = Lambdas.lookup(&F);
    }
  std::ranges::sort(Result.Kernels, {}, &KernelInfo::Name);

  // Code that is supplied at run time can name any function.
  SmallVector<GlobalValue *> Everything = rootsOf(*M, Unit::Home, {});
  append_range(Everything, make_pointer_range(*M));
  Result.Module.Hash = hashOf(Everything, Result.Module, Hasher);

  removeFromUsedLists(*M, [](Constant *) { return true; });
  flattenKernels(*M);
  Graph = {};
  Hazards = {};
  AddressLeaks Leaks(*M);
  for (KernelInfo &Info : Result.Kernels) {
    Function &Kernel = *M->getFunction(Info.Name);
    GlobalSet Reached = Graph.reach({&Kernel});
    describeFlattened(Kernel, Reached, Hazards.pointerUse(Reached), Info);
    Leaks.dropCopyable(Reached, Info);
    describeMemory(Kernel, Info);
  }
  Leaks.withdrawFoldable(Result);
  // For what assembly names, all that is reached is a root.
  GlobalSet Home = Graph.reach(rootsOf(*M, Unit::Home, Result.Kernels));
  Home.remove_if([](GlobalValue *G) {
    return G->isDeclaration() || G->hasPrivateLinkage();
  });
  Result.Module.HomeHash = hashOf(Home.getArrayRef(), Result.Module, Hasher);
  return Result;
}

} // namespace jitspec
