// The part of BodyLinker that turns function pointers into direct calls. How
// the kernel calls each one is worked out anew, because a replaced function may
// use a pointer in ways that the default did not.

#include "BodyLinker.h"
#include "CalledPointers.h"
#include "DeviceModule.h"
#include "Errors.h"
#include "Flatten.h"
#include "Replaceable.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {

static Expected<std::unique_ptr<Module>> flattenedCopy(Function &Kernel) {
  Expected<GlobalSet> Reached = loadReach({&Kernel});
  if (!Reached)
    return Reached.takeError();
  ValueToValueMapTy Map;
  std::unique_ptr<Module> Copy =
      CloneModule(*Kernel.getParent(), Map,
                  [&](const GlobalValue *G) { return Reached->contains(G); });
  flattenKernels(*Copy);
  return Copy;
}

Expected<Constant *> BodyLinker::resolve(const Callee &Given,
                                         const CallBase &Call) {
  if (!Given.Supplied && Given.Function.empty())
    return Constant::getNullValue(Call.getCalledOperand()->getType());
  Function *Target = M.getFunction(Given.Function);
  if (Given.Supplied) {
    if (Error E = add(*Given.Supplied, Call.getFunctionType(), nullptr)
                      .moveInto(Target))
      return E;
    if (Target->isDeclaration())
      copyInterface(*Target, Call.getAttributes());
  } else if (!Target || Target->isDeclaration() || isKernel(*Target)) {
    return makeError("the program has no device function '" +
                     demangle(Given.Function) + "'");
  } else if (Function *New = Replacements.lookup(Target)) {
    Target = New;
  }
  std::string Name =
      demangle(Given.Supplied ? Given.Supplied->Entry : Given.Function);
  if (signatureOf(*Target) != signatureOf(Call))
    return makeError("'" + Name +
                     "' has the wrong signature: " + signatureOf(*Target) +
                     " in place of " + signatureOf(Call));
  if (Error E = checkReach(*Target, "'" + Name + "'"))
    return E;
  return Target;
}

Error BodyLinker::setCallees(Function &Kernel, ArrayRef<Callee> Callees) {
  Expected<std::unique_ptr<Module>> Flat = flattenedCopy(Kernel);
  if (!Flat)
    return Flat.takeError();
  std::vector<CalledPointer> Pointers =
      findCalledPointers(*(*Flat)->getFunction(Kernel.getName()));
  if (Pointers.empty())
    return makeError(
        "the kernel does more with a function pointer than call it");
  for (const CalledPointer &Pointer : Pointers) {
    std::string Place = "argument " + fieldName(Pointer.Param, Pointer.Offset);
    const Callee *Given = find_if(Callees, [&](const Callee &C) {
      return C.Param == Pointer.Param && C.Offset == Pointer.Offset;
    });
    if (Given == Callees.end())
      return makeError(Place + " is a function pointer, and needs a callee");
    Expected<Constant *> Target = resolve(*Given, *Pointer.Call);
    if (!Target)
      return withContext(Place, Target.takeError());
    setCallee(Kernel, Pointer.Param, Pointer.Offset, **Target);
  }
  return Error::success();
}

} // namespace jitspec
