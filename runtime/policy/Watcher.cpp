#include "Watcher.h"
#include "Race.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t WindowSize = 64;
/// Guarding Facts::Distinct calls the driver, which short kernels cannot repay.
static constexpr double ShortestDistinctTime = 20;

bool Watcher::watch(const Sample &S, Dice &Random) {
  Chooser.watch(S);
  ++Launches;
  if (Window.size() < WindowSize)
    Window.push_back(S);
  else if (uint64_t Slot = Random.roll() % Launches; Slot < WindowSize)
    Window[Slot] = S;
  // Events delay a launch, so time ever fewer of them.
  return (Launches <= 4 || Random.roll() % Launches < 2) && Timed;
}

void Watcher::addTime(double Microseconds) {
  if (Launches)
    Times.push_back(Microseconds);
}

void Watcher::restart() {
  Window.clear();
  Times.clear();
  Launches = 0;
}

double Watcher::meanTime() const {
  return Times.empty() ? 0 : estimate(Times).Time;
}

double Watcher::typicalTime() const {
  std::vector<double> Sorted = Times;
  sort(Sorted);
  return Sorted.empty() ? 0 : Sorted[(Sorted.size() - 1) / 2];
}

double Watcher::totalTime() const {
  return meanTime() * static_cast<double>(Launches);
}

std::map<Facts, size_t> Watcher::group(bool Split) const {
  bool RepaysDistinct = !Timed || meanTime() >= ShortestDistinctTime;
  std::map<Facts, size_t> Groups;
  for (const Sample &S : Window) {
    Facts F = Chooser.choose(S, Split);
    F.Distinct &= RepaysDistinct;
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
