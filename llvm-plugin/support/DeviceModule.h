// The vocabulary that the passes share: what is a kernel, which variables are
// pinned, and what a kernel reaches.

#ifndef JITSPEC_PLUGIN_DEVICEMODULE_H
#define JITSPEC_PLUGIN_DEVICEMODULE_H

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace jitspec {

constexpr unsigned GlobalSpace = llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL;
constexpr unsigned SharedSpace = llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
constexpr unsigned ConstantSpace = llvm::NVPTXAS::ADDRESS_SPACE_CONST;

/// What ptxas allows the __shared__ variables of one kernel.
constexpr uint64_t MostSharedBytes = 48 << 10;

inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
         !F.isDeclaration();
}

inline bool isLibdevice(const llvm::Function &F) {
  return !F.isDeclaration() &&
         (F.getName().starts_with("__nv_") ||
          F.getName().starts_with("__internal_trig_") ||
          F.getName().starts_with("__internal_accurate_") ||
          F.getName().starts_with("__internal_lgamma_"));
}

/// Whether its arithmetic on floats takes denormals for zeros.
inline bool flushesDenormals(const llvm::Function &F) {
  return F.getDenormalMode(llvm::APFloat::IEEEsingle()) !=
         llvm::DenormalMode::getIEEE();
}

/// The name of the intrinsic, or the text of the assembly, that \p V calls.
/// Otherwise empty.
llvm::StringRef operationOf(const llvm::Value &V);

/// Whether it is defined here and outlives a launch.
inline bool isDeviceState(const llvm::GlobalVariable &V) {
  return !V.isDeclaration() && !V.hasAppendingLinkage() &&
         V.getAddressSpace() != SharedSpace &&
         V.getSection() != "llvm.metadata";
}

/// In a prepared module: whether the home module has it under its name.
inline bool isPinned(const llvm::GlobalVariable &V) {
  return isDeviceState(V) && !V.hasLocalLinkage();
}

/// Whether neither the device nor the host can change it.
inline bool isImmutable(const llvm::GlobalVariable &V) {
  return V.isConstant() && !V.isExternallyInitialized();
}

/// A constant outlives what used it, such as an llvm.used that was erased.
inline bool isDeadConstant(const llvm::User &U) {
  const auto *C = llvm::dyn_cast<llvm::Constant>(&U);
  return C && !llvm::isa<llvm::GlobalValue>(C) && !C->isConstantUsed();
}

/// All that \p Pointer may be derived from.
llvm::SmallVector<const llvm::Value *> objectsOf(const llvm::Value *Pointer);

/// Whether the memory at \p Pointer is only loaded or copied from, so that
/// nothing writes through it and nothing learns the address.
bool isOnlyRead(const llvm::Value &Pointer);

/// The globals that a piece of inline assembly might name.
llvm::SmallVector<llvm::GlobalValue *> namedInAssembly(llvm::StringRef Text,
                                                       const llvm::Module &M);

using GlobalSet = llvm::SetVector<llvm::GlobalValue *>;

/// Which globals each body or initializer names. Remembers its answers, so the
/// module must not change meanwhile.
class ReferenceGraph {
public:
  llvm::ArrayRef<llvm::GlobalValue *> references(llvm::GlobalValue &From);

  /// \p Roots and all they reach, in an order that depends on nothing else.
  /// \p Enter sees each global first, and says whether to look inside it.
  GlobalSet reach(llvm::ArrayRef<llvm::GlobalValue *> Roots,
                  llvm::function_ref<bool(llvm::GlobalValue &)> Enter = {});

private:
  llvm::DenseMap<llvm::GlobalValue *, std::vector<llvm::GlobalValue *>> Edges;
};

/// \p Roots and all they reach, read in if their module is loaded lazily.
llvm::Expected<GlobalSet> loadReach(llvm::ArrayRef<llvm::GlobalValue *> Roots);

/// Erases all that \p Roots do not reach. Of a lazily loaded module, only what
/// remains is ever read.
llvm::Error keepOnly(llvm::Module &M,
                     llvm::ArrayRef<llvm::GlobalValue *> Roots);

/// Where a kernel's lambda is written; see KernelInfo::Lambda. It is kept apart
/// from the kernel, whose hash must not change when a line moves.
void setLambdaPlace(llvm::Function &Kernel, llvm::StringRef Place);
llvm::DenseMap<const llvm::Function *, llvm::StringRef>
lambdaPlaces(const llvm::Module &M);

/// Lets the optimizer assume that no other module calls a device function.
/// \p Only, if given, chooses among them.
void internalizeFunctions(
    llvm::Module &M,
    llvm::function_ref<bool(const llvm::Function &)> Only = {});

} // namespace jitspec

#endif
