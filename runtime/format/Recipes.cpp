#include "Recipes.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

BlockMerge BlockMerge::of(StringRef Recipe, const Facts &F) {
  uint32_t Factor = 1;
  for (StringRef Word : split(Recipe, '+'))
    if (Word.consume_front_insensitive("merge") &&
        !to_integer(Word, Factor, 10))
      return {};
  const std::array Sizes{F.Grid.X, F.Grid.Y, F.Grid.Z};
  if (Factor < 2 || *max_element(Sizes) < Factor)
    return {};
  // Neighbours in x tend to share memory, and an even split needs no check.
  const auto *Chosen =
      find_if(Sizes, [&](uint32_t Size) { return Size && Size % Factor == 0; });
  if (Chosen == Sizes.end())
    Chosen = max_element(Sizes);
  return {Factor, static_cast<uint32_t>(Chosen - Sizes.begin())};
}

Extent BlockMerge::shrink(Extent Grid) const {
  uint32_t &Size = *std::array{&Grid.X, &Grid.Y, &Grid.Z}[Axis];
  Size = divideCeil(Size, Factor);
  return Grid;
}

std::vector<std::string> recipesFor(const KernelInfo &Kernel, const Facts &F) {
  std::vector<std::string> Recipes{"late"};
  if (Kernel.HasLoops)
    append_values(Recipes, "early", "early+unroll+roomy");
  if (Kernel.Mergeable && BlockMerge::of("merge4", F).Factor > 1)
    Recipes.emplace_back("late+merge4");
  if (Kernel.Instructions > 200 && F.Block.X)
    Recipes.emplace_back("late+tight");
  return Recipes;
}

} // namespace jitspec
