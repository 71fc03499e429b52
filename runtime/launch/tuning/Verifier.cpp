#include "Verifier.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

void Verifier::giveUp(Error Why) {
  Checkable = false;
  Messages.warn("JITSPEC_VERIFY: " + demangle(Kernel.Name) +
                " cannot be checked: " + toString(std::move(Why)));
}

void Verifier::rehearse(const Launch &L, const Tuner::Step &Step,
                        Variant &Code) {
  if (Running || !Code.accepts(L))
    return;
  if (Error E = Rehearsal::start(L, Kernel, Code, Generic).moveInto(Running))
    return giveUp(std::move(E));
  Rehearsed = Step;
  Tested = &Code;
}

void Verifier::collect() {
  if (!Running || Running->isRunning())
    return;
  auto Found = std::exchange(Running, nullptr)->finish();
  if (!Found)
    return giveUp(Found.takeError());
  const Shape &S = Policy.shape(*Rehearsed.Shape);
  std::string Subject = formatv(
      "{0} with recipe {1}, for {2}", demangle(Kernel.Name),
      S.Trials[Rehearsed.Trial].Recipe->str(), describe(S.Assumed, &Kernel));
  if (!*Found) {
    if (!Passes[Tested]++)
      Messages.info("verified " + Subject);
    return;
  }
  auto [Address, Pointer, Offset] = **Found;
  Messages.warn(formatv(
      "JITSPEC_VERIFY: dropped the variant of {0}: it differs from the "
      "generic kernel first at address {1:x}, byte {2} of argument {3}",
      Subject, Address, Offset, fieldName(Pointer->Param, Pointer->Offset)));
  Policy.Contests[*Rehearsed.Shape].drop(Rehearsed.Trial,
                                         {DropReason::Differs});
}

} // namespace jitspec
