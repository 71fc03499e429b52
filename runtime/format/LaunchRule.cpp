#include "LaunchRule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

LaunchRule LaunchRule::ofVersion1(const std::optional<Recipe> &How,
                                  const Facts &F) {
  uint32_t Factor = How ? How->Merge : 0;
  const std::array Sizes{F.Grid.X, F.Grid.Y, F.Grid.Z};
  // The first axis that divides evenly, or else the first of the longest.
  size_t Axis = max_element(Sizes) - Sizes.begin();
  if (!Factor || Sizes[Axis] < Factor)
    return {};
  for (size_t Even : {2, 1, 0})
    if (Sizes[Even] && Sizes[Even] % Factor == 0)
      Axis = Even;
  return {
      {Axis == 0 ? Factor : 0, Axis == 1 ? Factor : 0, Axis == 2 ? Factor : 0}};
}

std::string describe(const LaunchRule &Rule) {
  SmallVector<std::string> Parts;
  if (Rule.Threads)
    Parts.push_back(formatv("blocks of {0} threads", Rule.Threads));
  if (const Extent &By = Rule.MergedBlocks; !By.empty())
    Parts.push_back(formatv("grid / {0},{1},{2}", std::max(By.X, 1U),
                            std::max(By.Y, 1U), std::max(By.Z, 1U)));
  if (Rule.Overlaps)
    Parts.emplace_back("overlapped");
  return join(Parts, "; ");
}

} // namespace jitspec
