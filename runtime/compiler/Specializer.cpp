#include "Specializer.h"
#include "ApplyFacts.h"
#include "DeviceTarget.h"
#include "Distinct.h"
#include "Optimizer.h"
#include "Parameters.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

void specialize(DeviceTarget &Target, const KernelInfo &Kernel, const Facts &F,
                const Recipe &How) {
  OptimizerHooks Hooks;
  Hooks.AfterInlining = [](Function &Body) {
    bool Forwarded = forwardParameterCopies(Body);
    return copyChangedParameters(Body) || Forwarded;
  };
  if (How.Late)
    optimize(Target, Hooks);

  Function &Entry = *Target.module().getFunction(Kernel.Name);
  applyFacts(Entry, F);
  if (How.Unroll)
    Target.setOption("unroll-threshold=2000");
  if (How.Bounds && F.Block.X && F.Block.Y && F.Block.Z &&
      !Entry.hasFnAttribute("nvvm.maxntid") &&
      !Entry.hasFnAttribute("nvvm.reqntid"))
    Entry.addFnAttr("nvvm.maxntid",
                    std::to_string(F.Block.X * F.Block.Y * F.Block.Z));
  Hooks.Peephole = [&](Function &Body) {
    bool Folded = foldFields(Body, F);
    return (F.Distinct && applyDistinct(Body, Kernel)) || Folded;
  };
  optimize(Target, Hooks);
}

} // namespace jitspec
