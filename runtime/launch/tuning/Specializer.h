// Carries out the policy for one kernel in one context. The Tuner decides; a
// VariantSet orders and loads, the Measurer times, the MemoryMonitor reads, the
// Verifier checks, and the RouteTable serves the decisions to launches. This
// only says who goes when, under one lock.

#ifndef JITSPEC_LAUNCH_SPECIALIZER_H
#define JITSPEC_LAUNCH_SPECIALIZER_H

#include "LoadGate.h"
#include "Measurer.h"
#include "MemoryMonitor.h"
#include "PollList.h"
#include "ProfileStore.h"
#include "RouteTable.h"
#include "VariantSet.h"
#include "Verifier.h"

namespace jitspec {

class Specializer : public std::enable_shared_from_this<Specializer> {
public:
  // What these two refer to must last until unload().
  struct Subject {
    const BitcodeImage &Image;
    bool BesideSass; ///< See TunerOptions.
    KernelInfo Kernel;
    const Prototype &Original;
    CompileRequest Request;          ///< For the generic kernel.
    std::vector<uint64_t> Addresses; ///< Of the kernel's variables.
    std::string Device;              ///< The GPU's model.
  };
  struct Collaborators {
    Services &Support;
    LoadGate &Gate;
    StopwatchPool &Stopwatches;
    PinnedPool &Pinned;
    PollList &Polled;
  };

  struct Plan {
    Tuner::Step Step;
    Variant *Code = nullptr; ///< Null for an untimed generic launch.
    std::optional<Stopwatch> Watch;
  };

  Specializer(Subject Kernel, Collaborators With);

  /// Loads what earlier runs used, and what \p First needs if it is given, at a
  /// moment when a stock build would load too.
  void preload(const Launch *First);

  /// What has been decided for \p L: a variant, or null for the generic kernel.
  /// Nothing if plan() must be asked. Takes no lock.
  std::optional<Variant *> decision(const Launch &L) const {
    return Routes.decision(L);
  }
  /// Whether a decision may change, because it rests on the contents of memory.
  bool followsMemory() const { return Memory.isNeeded(); }
  /// Counts a decided launch, and says whether to ask plan() all the same.
  bool isReadingDue() { return Memory.isDue(); }

  /// Lets decision() know what an earlier run decided for \p L.
  void recall(const Launch &L);

  /// The launch's stream must not be capturing. The plan is owed to complete().
  Plan plan(const Launch &L);
  enum class Outcome : uint8_t { Ran, Refused, Failed };
  void complete(const Plan &P, Outcome Result);

  /// Moves on without a launch. Returns whether anything is still awaited.
  /// \p Drained is as for the LoadGate.
  bool poll(bool Drained);
  /// Orders what the next run will want, and saves the profile. Reads timings
  /// only if \p InContext.
  void finish(uint64_t Launches, bool InContext);
  /// Orders and loads nothing more. \p FreeCode needs the context to be
  /// current.
  void unload(bool FreeCode);

  /// The cache key of the variant that was chosen last.
  std::optional<std::string> chosenKey();

private:
  using Lock = std::unique_lock<std::mutex>;
  using Stage = Route::Stage;

  Tuner::Step watch(const Launch &L);
  void propose(bool Last);
  void publish();
  void order(Route &R);
  /// What a call knows of whether it may load.
  struct Moment {
    CUstream Current = nullptr;
    bool Drained = false; ///< Both as for the LoadGate.
    bool FirstUse = false;
  };
  void collect(bool WaitForReading = false);
  void advance(Route &R, Lock &Held, Moment Now);
  void verify(const Launch &L, Plan &P);
  void load(Route &R);
  void settle(Route &R);
  void log(llvm::StringRef Verb, const llvm::Twine &Details) const;
  void save();

  const Subject Target;
  const Collaborators With;
  const bool Timed, Waits;

  std::mutex Mutex;
  std::optional<ProfileStore> Store;
  Tuner Policy;
  Measurer Timer;
  RouteTable Routes;
  std::deque<VariantSet> Variants; ///< By shape.
  Variant Generic;
  MemoryMonitor Memory;
  std::optional<Verifier> Checks;
  const Variant *LastChosen = nullptr;
  bool Unloaded = false;
};

} // namespace jitspec

#endif
