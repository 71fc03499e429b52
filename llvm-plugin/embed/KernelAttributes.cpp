#include "KernelAttributes.h"
#include "Arch.h"
#include "DeviceModule.h"
#include "Errors.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace jitspec;

namespace {
/// An argument that is no positive integer is 0.
using Sizes = SmallVector<uint64_t, 6>;

struct Wishes {
  std::optional<Sizes> Cluster, Block, Registers;
  StringRef Lambda;
};
} // namespace

static Sizes argumentsOf(const Constant &Annotation) {
  const auto *Holder =
      dyn_cast<GlobalVariable>(Annotation.getOperand(4)->stripPointerCasts());
  Sizes Arguments;
  if (!Holder)
    return Arguments;
  while (Constant *Next =
             Holder->getInitializer()->getAggregateElement(Arguments.size())) {
    const auto *Number = dyn_cast<ConstantInt>(Next);
    // An unsigned char of 255 looks negative.
    bool IsValid = Number && Number->getValue().getActiveBits() < 32;
    Arguments.push_back(IsValid ? Number->getZExtValue() : 0);
  }
  return Arguments;
}

/// Takes our annotations out of the list, where they would count as uses.
/// Of two annotations of a kind, the later declaration's comes last, and wins.
static MapVector<Function *, Wishes> takeWishes(Module &M) {
  MapVector<Function *, Wishes> Found;
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return Found;
  SmallVector<Constant *> Others;
  for (Value *Entry : List->getInitializer()->operands()) {
    auto &Annotation = *cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Annotation.getOperand(0)->stripPointerCasts());
    StringRef Name;
    if (F)
      getConstantStringInfo(Annotation.getOperand(1), Name);
    if (Name == "jitspec.cluster_dims")
      Found[F].Cluster = argumentsOf(Annotation);
    else if (Name == "jitspec.block_size")
      Found[F].Block = argumentsOf(Annotation);
    else if (Name == "jitspec.maxnreg")
      Found[F].Registers = argumentsOf(Annotation);
    else if (Name.consume_front("jitspec.lambda "))
      Found[F].Lambda = Name;
    else
      Others.push_back(&Annotation);
  }
  Type *EntryType = List->getValueType()->getArrayElementType();
  List->replaceInitializer(
      ConstantArray::get(ArrayType::get(EntryType, Others.size()), Others));
  for (auto &[F, Asked] : Found)
    F->removeDeadConstantUsers();
  return Found;
}

static Error check(const Function &F, StringRef Name,
                   const std::optional<Sizes> &Arguments,
                   ArrayRef<size_t> Counts, uint32_t OldestArch) {
  if (!Arguments)
    return Error::success();
  if (F.getCallingConv() != CallingConv::PTX_Kernel)
    return makeError(Name + " is only for a __global__ function");
  if (!is_contained(Counts, Arguments->size()))
    return makeError(Name + " has the wrong number of arguments");
  if (is_contained(*Arguments, 0))
    return makeError(Name + " takes only positive integers");
  std::optional<Arch> Target = expectedToOptional(
      Arch::parse(F.getFnAttribute("target-cpu").getValueAsString()));
  if (Target && Target->SM < OldestArch)
    return makeError(Name + " needs " + Arch{OldestArch}.str() +
                     " or newer, not " + Target->str());
  return Error::success();
}

static Error check(const Function &F, const Wishes &Asked) {
  if (Error E = check(F, "__maxnreg__", Asked.Registers, {1}, 0))
    return E;
  if (Error E = check(F, "__cluster_dims__", Asked.Cluster, {0, 1, 2, 3}, 90))
    return E;
  if (Error E = check(F, "__block_size__", Asked.Block, {3, 6}, 90))
    return E;
  if (Asked.Cluster && Asked.Block && Asked.Block->size() > 3)
    return makeError("__block_size__ and __cluster_dims__ both give a cluster");
  if (F.hasFnAttribute("nvvm.maxntid") && (Asked.Registers || Asked.Block))
    return makeError(Twine("__launch_bounds__ cannot be combined with ") +
                     (Asked.Block ? "__block_size__" : "__maxnreg__"));
  return Error::success();
}

static std::string dimensions(ArrayRef<uint64_t> Given) {
  Sizes All(Given);
  All.resize(3, 1);
  return join(map_range(All, [](uint64_t N) { return utostr(N); }), ",");
}

static void apply(Function &F, const Wishes &Asked) {
  if (!Asked.Lambda.empty())
    setLambdaPlace(F, Asked.Lambda);
  if (Asked.Registers)
    F.addFnAttr("nvvm.maxnreg", utostr(Asked.Registers->front()));
  if (Asked.Block) {
    ArrayRef<uint64_t> Both = *Asked.Block;
    F.addFnAttr("nvvm.blocksareclusters");
    F.addFnAttr("nvvm.reqntid", dimensions(Both.take_front(3)));
    F.addFnAttr("nvvm.cluster_dim", dimensions(Both.drop_front(3)));
  }
  // Zeros mean that the launch must give the size.
  if (Asked.Cluster)
    F.addFnAttr("nvvm.cluster_dim",
                Asked.Cluster->empty() ? "0,0,0" : dimensions(*Asked.Cluster));
}

Error jitspec::applyKernelAttributes(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return Error::success();
  for (auto &[F, Asked] : takeWishes(M)) {
    if (Error E = check(*F, Asked))
      return withContext(demangle(F->getName()), std::move(E));
    apply(*F, Asked);
  }
  return Error::success();
}
