// JITSPEC_VERIFY. A variant serves the program only after it has been rehearsed
// beside the generic kernel, or once it is known that it cannot be.

#ifndef JITSPEC_LAUNCH_VERIFIER_H
#define JITSPEC_LAUNCH_VERIFIER_H

#include "Log.h"
#include "Rehearsal.h"
#include "Tuner.h"
#include "llvm/ADT/DenseMap.h"

namespace jitspec {

class Verifier {
public:
  Verifier(const KernelInfo &Kernel, Tuner &Policy, Variant &Generic,
           Log &Messages)
      : Kernel(Kernel), Policy(Policy), Generic(Generic), Messages(Messages) {}

  bool trusts(const Variant &Code) const {
    return !Checkable || Passes.lookup(&Code) >= Rehearsals;
  }

  /// Queues a rehearsal before \p L, unless one is under way.
  void rehearse(const Launch &L, const Tuner::Step &Step, Variant &Code);
  bool isWaiting() const { return Running != nullptr; }

  /// Takes in a rehearsal that has ended, and drops a variant that failed it.
  /// The context must be current.
  void collect();

private:
  static constexpr unsigned Rehearsals = 2;

  void giveUp(llvm::Error Why);

  const KernelInfo &Kernel;
  Tuner &Policy;
  Variant &Generic;
  Log &Messages;
  bool Checkable = true;
  llvm::DenseMap<const Variant *, unsigned> Passes;
  std::unique_ptr<Rehearsal> Running;
  Tuner::Step Rehearsed;
  const Variant *Tested = nullptr;
};

} // namespace jitspec

#endif
