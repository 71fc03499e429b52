// In an inline function clang holds such errors back until it is used. So the
// function is inline while it is parsed, and stays so if any were held back.

#include "UnusedFunctions.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace jitspec;

void UnusedFunctions::beginDefinition(FunctionDecl &F) {
  // With RDC another file may call it. A virtual function may anchor a vtable.
  const LangOptions &Options = S.getLangOpts();
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const auto *Host = F.getAttr<CUDAHostAttr>();
  const auto *Device = F.getAttr<CUDADeviceAttr>();
  if (!Host || !Device || F.isInlined() || F.isTemplated())
    return;
  if (Options.CUDAIsDevice ? Options.GPURelocatableDeviceCode
                           : !Host->isImplicit() || Device->isImplicit())
    return;
  if (Method && (!F.getQualifier() || Method->getParent()->isPolymorphic()))
    return;
  F.setImplicitlyInline(true);
  MadeInline.insert(&F);
}

void UnusedFunctions::endDefinition(FunctionDecl &F) {
  if (!MadeInline.erase(&F))
    return;
  auto Held = S.DeviceDeferredDiags.find(&F);
  bool HasErrors = Held != S.DeviceDeferredDiags.end() && !Held->second.empty();
  bool WasInline = F.getPreviousDecl() && F.getPreviousDecl()->isInlined();
  F.setImplicitlyInline(HasErrors || WasInline);
}
