// `jitspec tune`. Holds the program at one launch, and runs a shape's heats on
// a copy of what that launch writes. The program's memory is only read.

#ifndef JITSPEC_LAUNCH_REPLAYER_H
#define JITSPEC_LAUNCH_REPLAYER_H

#include "Chronicler.h"
#include "Measurer.h"
#include "Rehearsal.h"

namespace jitspec {

class Replayer {
public:
  Replayer(const Subject &Target, Tuner &Policy, Measurer &Timer,
           const VariantSet &Variants, Variant &Generic, Chronicler &News)
      : Target(Target), Policy(Policy), Timer(Timer), Variants(Variants),
        Generic(Generic), News(News) {}

  /// Whether the program may be held at \p L.
  bool wants(const Launch &L) const;

  /// What the generic kernel would take.
  std::optional<double> time(const Launch &L);

  /// Races until the shape is decided, or nothing more can be replayed.
  /// \p Supply orders and loads variants while the stream is idle.
  void race(const Launch &L, size_t Shape, llvm::function_ref<void()> Supply);

private:
  std::unique_ptr<Rehearsal> copy(const Launch &L);
  bool runTurns(const Rehearsal &Copy, const Launch &L, size_t Shape);
  void verify(const Rehearsal &Copy, CUstream Stream, size_t Shape);

  const Subject &Target;
  Tuner &Policy;
  Measurer &Timer;
  const VariantSet &Variants;
  Variant &Generic;
  Chronicler &News;
  bool Possible = true;
};

} // namespace jitspec

#endif
