// The policy for one kernel: a state machine over launches and timings.
//
// A launch that matches no shape goes to the Watcher. When the Budget says that
// such launches have earned it, a shape is proposed for them. Once its variants
// are loaded, a Search races them against the generic kernel.

#ifndef JITSPEC_POLICY_TUNER_H
#define JITSPEC_POLICY_TUNER_H

#include "Budget.h"
#include "Search.h"

namespace jitspec {

struct TunerOptions {
  /// If false, a shape is proposed at once and its first recipe wins untimed.
  bool Timed = true;
  std::optional<Recipe> OnlyRecipe;
  /// The generic kernel is the embedded one, which reads constants for free.
  bool BesideSass = false;
};

class Tuner {
public:
  /// What to run for a launch. If Timed, the step is owed to report().
  struct Step {
    uint32_t Trial = 0;
    bool Timed = false;
    std::optional<size_t> Shape;
  };

  /// Begins a new run of \p Earlier.
  Tuner(const KernelInfo &Kernel, Profile Earlier, TunerOptions Options);

  /// For a launch that matches no shape.
  Step watch(const Sample &S);

  /// What some cells held at a recent launch.
  void watch(llvm::ArrayRef<MemoryFact> Reading) {
    Watched.Chooser.watch(Reading);
  }

  /// For a launch that matches a shape. \p Loaded: all its needed trials are.
  Step next(size_t Index, bool Loaded);

  /// The time of a timed step, or none if it was lost.
  void report(const Step &S, std::optional<double> Microseconds);

  /// Makes the shapes that have been earned. \p Last: no launch will follow.
  /// Returns whether anything changed.
  bool propose(bool Last);

  /// Ends the races that know enough, as no launch will follow.
  void conclude();

  /// Takes a variant that cannot run, or is not worth running, out of its race.
  void drop(size_t Index, uint32_t Trial, Drop Why);

  /// Shapes are only ever appended. An abandoned one matches no launch.
  llvm::ArrayRef<Shape> shapes() const { return Known.Shapes; }
  void abandon(size_t Index) { States[Index].Abandoned = true; }
  bool isAbandoned(size_t Index) const { return States[Index].Abandoned; }
  bool wasUsedLately(size_t Index) const;

  /// Why unmatched launches are no longer of interest, if they are not.
  const std::optional<Decline> &closed() const { return Known.Declined; }

  /// What compiling a shape's variants took, in whichever run. Counts once.
  void charge(size_t Index, double Microseconds);
  void addLaunches(uint64_t Count) { Known.Launches += Count; }

  /// What is worth remembering.
  Profile profile() const;

private:
  struct ShapeState {
    Search Race;
    bool Abandoned = false;
  };

  void addShape(Facts F);

  const KernelInfo &Kernel;
  TunerOptions Options;
  Profile Known;
  std::vector<ShapeState> States; ///< By shape.
  Watcher Watched;
  Budget Allowance;
  Dice Random;
};

} // namespace jitspec

#endif
