#include "Watcher.h"
#include "CheckFacts.h"
#include "Race.h"
#include "Ranges.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t WindowSize = 64;

void Watcher::look(const Sample &S, Dice &Random) {
  Chooser.watch(S);
  ++Looks;
  if (Window.size() < WindowSize)
    Window.push_back(S);
  else if (uint64_t Slot = Random.roll() % Looks; Slot < WindowSize)
    Window[Slot] = S;
}

bool Watcher::watch(const Sample &S, Dice &Random) {
  look(S, Random);
  ++Launches;
  // Events delay a launch, so time ever fewer of them.
  bool IsDue = Looks <= FirstTimings || Surprises || Passed > Launches / 4 ||
               Random.roll() % Looks < 2;
  Passed = IsDue ? 0 : Passed;
  return IsDue && Timed;
}

void Watcher::addTime(double Microseconds) {
  if (!Looks)
    return;
  constexpr double Far = 8;
  Surprises = !Times.empty() && Microseconds > Far * Median ? Surprises + 1 : 0;
  Times.insert(upper_bound(Times, Microseconds), Microseconds);
  Mean = estimate(Times).Time;
  Median = Times[(Times.size() - 1) / 2];
}

void Watcher::restart() {
  Window.clear();
  Times.clear();
  Mean = Median = 0;
  Launches = Looks = Passed = Surprises = 0;
}

/// Those about memory, which are assumed of all the launches or of none.
Facts Watcher::sharedFacts() const {
  Facts F{.Memory = Chooser.chooseMemory()};
  auto AreApart = [&](const Sample &S) {
    auto Read = [&](const Field &Place) {
      return S.Fields[&Place - Kernel.Fields.data()].Bits;
    };
    return !Ranges(Kernel, F, Read, S.Block, S.Grid).findOverlap(Read);
  };
  auto DropUnusable = [&] {
    erase_if(F.Memory, [&](const MemoryFact &Fact) {
      return !canAssume(*std::ranges::find(Kernel.Cells, Fact.At, &Cell::At),
                        Kernel, F);
    });
  };
  F.Distinct = Kernel.Touched.boundedPart().allowsDistinct();
  DropUnusable();
  F.ByBounds = F.Distinct = F.Distinct && all_of(Window, AreApart);
  DropUnusable();
  return F;
}

std::map<Facts, size_t> Watcher::group(bool Split) const {
  Facts Shared = sharedFacts();
  std::map<Facts, size_t> Groups;
  for (const Sample &S : Window) {
    Facts F = Chooser.choose(S, Split);
    F.Memory = Shared.Memory;
    F.ByBounds = F.Distinct = Shared.Distinct;
    ++Groups[F];
  }
  return Groups;
}

std::vector<Facts> Watcher::commonFacts(size_t Room) const {
  std::map<Facts, size_t> Groups = group(/*Split=*/true);
  if (Groups.size() > Room)
    Groups = group(/*Split=*/false);
  std::vector<Facts> Common;
  // Rare ones wait until they have earned a variant by themselves.
  for (const auto &[F, Count] : Groups)
    if (Count * Groups.size() * 4 >= Window.size())
      Common.push_back(F);
  return Common;
}

} // namespace jitspec
