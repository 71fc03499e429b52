#include "MemoryMonitor.h"

using namespace llvm;

namespace jitspec {

/// A reading takes some 5 us, so there is one in this many of the kernel's.
static constexpr double TimeBetweenReadings = 2000;
static constexpr int64_t LongestGap = 251;

void MemoryMonitor::reconsider() {
  Needed = any_of(Policy.Contests, [](const Contest &C) {
    return !C.Abandoned && !C.shape().Assumed.Memory.empty() &&
           C.shape().Winner != 0U;
  });
  if (!Needed)
    Countdown = 0;
}

void MemoryMonitor::read(const Launch &L, bool Anyway) {
  if (!Anyway && Countdown >= 0)
    return;
  Countdown = Gap;
  if (!Reader.start(L))
    return;
  Concerned.clear();
  double Time = 0;
  for (auto [Index, C] : enumerate(Policy.Contests))
    if (Index < Routes.size() && !C.shape().Assumed.Memory.empty() &&
        !C.Abandoned && Routes[Index].Check.holds(L)) {
      Concerned.push_back(Index);
      Time = C.shape().Typical;
    }
  // An odd period sees both of two values that take turns.
  auto Longest =
      static_cast<int64_t>(TimeBetweenReadings / std::max(Time, 1.0));
  Gap = std::min({2 * Gap, Longest, LongestGap}) & ~int64_t{1};
  Gap = std::max<int64_t>(Gap, 2);
}

bool MemoryMonitor::collect(
    function_ref<void(size_t, const Location &)> Suspends, bool Wait) {
  std::optional<std::vector<MemoryFact>> Reading = Reader.collect(Wait);
  if (!Reading)
    return false;
  Policy.watch(*Reading);
  Tallies.resize(Routes.size());
  bool Abandons = false;
  for (size_t Index : Concerned) {
    const Shape &S = Policy.shape(Index);
    auto Changed = find_if(S.Assumed.Memory, [&](const MemoryFact &Fact) {
      return !is_contained(*Reading, Fact);
    });
    bool Holds = Changed == S.Assumed.Memory.end();
    if (Routes[Index].Suspended.exchange(!Holds))
      continue;
    Tally &T = Tallies[Index];
    ++T.Readings;
    if (Holds)
      continue;
    Suspends(Index, Changed->At);
    Countdown = Gap = 2;
    // A value that returns in long phases is worth keeping.
    if (++T.Changes >= 3 && T.Changes * 4 > T.Readings) {
      Policy.Contests[Index].Abandoned = true;
      Abandons = true;
    }
  }
  return Abandons;
}

} // namespace jitspec
