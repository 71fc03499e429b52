// Matches a launch to a shape, and gives what was decided for it, without a
// lock. All else here needs the lock of the table's owner.

#ifndef JITSPEC_LAUNCH_ROUTETABLE_H
#define JITSPEC_LAUNCH_ROUTETABLE_H

#include "Guard.h"
#include "Pace.h"
#include <deque>

namespace jitspec {

/// One of the tuner's shapes, as launches see it.
struct Route {
  Route(Guard Check, size_t Shape) : Check(std::move(Check)), Shape(Shape) {}

  bool takes(const Launch &L) const {
    return Declined.load(std::memory_order_relaxed) ? Check.matchesValues(L)
                                                    : Check.holds(L);
  }
  /// What takes() costs, in microseconds.
  double timeGuard(const Launch &L) const;

  /// While the last reading contradicts its facts about memory. Its variants
  /// would take their slow branch.
  std::atomic<bool> Suspended = false;
  /// It will never run a variant, so its pointers need no test.
  std::atomic<bool> Declined = false;
  Pace Steady;
  uint32_t SteadyTrial = 0;
  bool Timed = false; ///< Its guard has been.

  const Guard Check;
  const size_t Shape;
};

class RouteTable {
public:
  RouteTable() : Published(&Versions.emplace_back()) {}

  Pace &paceOf(const Launch &L) {
    Route *R = Published.load(std::memory_order_acquire)->match(L);
    return R ? R->Steady : Unmatched;
  }
  Route *match(const Launch &L) const { return Versions.back().match(L); }

  /// For the next shape. No launch matches it before publish().
  void add(Guard Check) {
    Routes.emplace_back(std::move(Check), Routes.size());
  }
  void publish(llvm::function_ref<bool(size_t)> IsAbandoned);

  size_t size() const { return Routes.size(); }
  Route &operator[](size_t Shape) { return Routes[Shape]; }

  Pace Unmatched;

private:
  struct Version {
    std::vector<Route *> Routes; ///< The one that assumes most comes first.

    Route *match(const Launch &L) const {
      for (Route *R : Routes)
        if (!R->Suspended.load(std::memory_order_relaxed) && R->takes(L))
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
