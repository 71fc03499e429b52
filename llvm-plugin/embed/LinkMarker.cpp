#include "LinkMarker.h"
#include "Request.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

static const GlobalVariable *firstIn(const Module &M, StringRef Section) {
  for (const GlobalVariable &V : M.globals())
    if (V.getSection() == Section && V.hasInitializer())
      return &V;
  return nullptr;
}

void jitspec::requireDeviceLink(Module &M) {
  const GlobalVariable *Package = firstIn(M, ".llvm.offloading");
  if (!Package || !firstIn(M, "llvm_offload_entries"))
    return;
  const auto *Bytes = dyn_cast<ConstantDataArray>(Package->getInitializer());
  if (!Bytes)
    return;

  GlobalVariable *Marker = M.getOrInsertGlobal(
      LinkMarkerPrefix.str() +
          contentHash(Bytes->getRawDataValues()).substr(0, 16),
      Type::getInt8Ty(M.getContext()));
  // A shared library must not leave it to the dynamic linker.
  Marker->setVisibility(GlobalValue::HiddenVisibility);
  // In llvm.used, the reference outlives LTO and --gc-sections.
  appendToUsed(M, new GlobalVariable(M, Marker->getType(), /*isConstant=*/true,
                                     GlobalValue::InternalLinkage, Marker,
                                     "jitspec.link.marker"));
}
