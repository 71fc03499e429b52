// Matches a launch to a shape, and gives what was decided for it, without a
// lock. All else here needs the lock of the table's owner.

#ifndef JITSPEC_LAUNCH_ROUTETABLE_H
#define JITSPEC_LAUNCH_ROUTETABLE_H

#include "Guard.h"
#include <atomic>
#include <deque>

namespace jitspec {

class Variant;

/// One of the tuner's shapes, as launches see it.
class Route {
public:
  /// A route only ever moves down this list, and may skip stages.
  enum class Stage : uint8_t {
    Dormant, ///< From an earlier run, and nothing has asked for it.
    Wanted,  ///< Its variants are to be ordered when a worker is free.
    Ordered, ///< They are being compiled, or wait for an idle GPU.
    Loaded,
    Racing, ///< This process has timed a launch of it.
    Settled,
  };

  Route(Guard Check, size_t Shape) : Check(std::move(Check)), Shape(Shape) {}

  Stage stage() const { return Now.load(std::memory_order_acquire); }
  void moveTo(Stage Next) {
    assert(Next >= stage());
    Now.store(Next, std::memory_order_release);
  }
  /// Null stands for the generic kernel.
  void settle(Variant *Chosen) {
    assert(stage() == Stage::Loaded || stage() == Stage::Racing);
    Winner = Chosen;
    moveTo(Stage::Settled);
  }
  std::optional<Variant *> decision() const {
    return stage() == Stage::Settled ? std::optional(Winner) : std::nullopt;
  }

  /// While the last reading contradicts its facts about memory. Its variants
  /// would take their slow branch.
  std::atomic<bool> Suspended = false;

  const Guard Check;
  const size_t Shape;

private:
  Variant *Winner = nullptr;
  std::atomic<Stage> Now = Stage::Dormant;
};

class RouteTable {
public:
  RouteTable() : Published(&Versions.emplace_back()) {}

  /// A variant, or null for the generic kernel. Nothing if \p L is undecided.
  std::optional<Variant *> decision(const Launch &L) const {
    const Version &V = *Published.load(std::memory_order_acquire);
    if (const Route *R = V.match(L))
      return R->decision();
    return V.Closed ? std::optional<Variant *>(nullptr) : std::nullopt;
  }
  Route *match(const Launch &L) const { return Versions.back().match(L); }

  /// For the next shape. No launch matches it before publish().
  void add(Guard Check) {
    Routes.emplace_back(std::move(Check), Routes.size());
  }
  /// \p Closed: a launch that matches no route runs the generic kernel for
  /// good.
  void publish(llvm::function_ref<bool(size_t)> IsAbandoned, bool Closed);

  size_t size() const { return Routes.size(); }
  Route &operator[](size_t Shape) { return Routes[Shape]; }

private:
  struct Version {
    std::vector<Route *> Routes; ///< The one that assumes most comes first.
    bool Closed = false;

    Route *match(const Launch &L) const {
      for (Route *R : Routes)
        if (!R->Suspended.load(std::memory_order_relaxed) && R->Check.holds(L))
          return R;
      return nullptr;
    }
  };

  std::deque<Route> Routes;
  std::deque<Version> Versions; ///< Old ones stay, as launches may be in them.
  std::atomic<const Version *> Published;
};

} // namespace jitspec

#endif
