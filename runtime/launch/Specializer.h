// Carries out the policy for one kernel in one context: feeds the tuner
// launches and timings, orders and loads the variants that it asks for, and
// publishes its decisions as routes that a launch can follow without a lock.

#ifndef JITSPEC_LAUNCH_SPECIALIZER_H
#define JITSPEC_LAUNCH_SPECIALIZER_H

#include "Guard.h"
#include "Order.h"
#include "ProfileStore.h"
#include "Stopwatch.h"
#include "Tuner.h"
#include "Variant.h"
#include <deque>

namespace jitspec {

class Context;
class Home;

class Specializer : public std::enable_shared_from_this<Specializer> {
public:
  /// What it refers to must last until unload().
  struct Subject {
    Context &Where;
    Home &Origin;
    KernelInfo Kernel;
    const Prototype &Original;

    CompileRequest Request;          ///< For the generic kernel.
    std::vector<uint64_t> Addresses; ///< Of the kernel's variables.
  };

  struct Plan {
    Tuner::Step Step;
    Variant *Code = nullptr; ///< Null for an untimed generic launch.
    std::optional<Stopwatch> Watch;
  };

  explicit Specializer(Subject Kernel);

  /// Loads what earlier runs used, and what \p First needs if it is given, at a
  /// moment when a stock build would load too.
  void preload(const Launch *First);

  /// What has been decided for \p L: a variant, or null for the generic kernel.
  /// Nothing if plan() must be asked.
  std::optional<Variant *> decision(const Launch &L) const {
    const Table &T = *Published.load(std::memory_order_acquire);
    for (const Route *R : T.Routes)
      if (R->Check.holds(L))
        return R->Settled.load(std::memory_order_acquire)
                   ? std::optional(R->Winner)
                   : std::nullopt;
    return T.Closed ? std::optional<Variant *>(nullptr) : std::nullopt;
  }

  /// Lets decision() know what an earlier run decided for \p L.
  void recall(const Launch &L);

  /// The launch's stream must not be capturing. The plan is owed to complete().
  Plan plan(const Launch &L);
  enum class Outcome : uint8_t { Ran, Refused, Failed };
  void complete(const Plan &P, Outcome Result);

  /// Moves on without a launch. Returns whether anything is still awaited.
  bool poll();

  /// Orders what the next run will want, and saves the profile. Reads timings
  /// only if \p InContext.
  void finish(uint64_t Launches, bool InContext);
  /// Orders and loads nothing more. \p FreeCode needs the context to be
  /// current.
  void unload(bool FreeCode);

  /// The cache key of the variant that was chosen last.
  std::optional<std::string> chosenKey();

private:
  /// The run-time side of one of the tuner's shapes.
  struct Route {
    Guard Check;
    size_t Shape;
    std::shared_ptr<Order> Ordered;
    std::vector<uint32_t> Trials; ///< What each request of the order is for.
    std::vector<std::unique_ptr<Variant>> Variants; ///< By trial.
    bool Wanted = false, Loaded = false, Raced = false;
    Variant *Winner = nullptr;
    std::atomic<bool> Settled = false;
  };
  struct Table {
    std::vector<Route *> Routes;
    bool Closed = false;
  };
  using Lock = std::unique_lock<std::mutex>;

  Route *match(const Launch &L) const;
  void readTimings();
  void propose(bool Last);
  void publish();
  void order(Route &R);
  void advance(Route &R, Lock &Held, CUstream Current, bool MayLoad);
  void load(Route &R);
  void settle(Route &R);
  void decline(const llvm::Twine &Why) const;
  void save();

  const Subject Target;
  const bool Timed, Waits;
  std::mutex Mutex;
  std::optional<ProfileStore> Store;
  Tuner Policy;
  Variant Generic;
  std::deque<Route> Routes; ///< By shape.
  std::deque<Table> Tables; ///< Old ones stay, as launches may be reading them.
  std::atomic<const Table *> Published;
  std::deque<std::pair<Tuner::Step, Stopwatch>> Running;
  const Variant *LastChosen = nullptr;
  bool Unloaded = false;
};

} // namespace jitspec

#endif
