// Each recipe that is timed costs a compile and some launches, so only those
// are offered that can change the code and have a chance to win. The first,
// which is used untimed, is the one that loses least often: left to itself,
// ptxas saves registers for an occupancy that the launch may not even reach.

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

static bool hasUnknownDivisor(const KernelInfo &Kernel, const Facts &F) {
  return any_of(Kernel.Fields, [&](const Field &Place) {
    return is_contained(Place.Roles, Role::Divisor) &&
           none_of(F.Fields, [&](const FieldFact &Fact) {
             return Fact.Param == Place.Param && Fact.Offset == Place.Offset &&
                    Fact.isExact();
           });
  });
}

/// Merging pays only while enough blocks remain to fill a large GPU. Factors
/// above four have not been seen to win.
static bool isWorthMerging(const KernelInfo &Kernel, const Facts &F,
                           unsigned Factor) {
  constexpr uint64_t FewestBlocks = 512;
  constexpr unsigned MaxCode = 2000;
  uint64_t Blocks = uint64_t{std::max(F.Grid.X, 1U)} * std::max(F.Grid.Y, 1U) *
                    std::max(F.Grid.Z, 1U);
  return Kernel.Mergeable && Blocks >= FewestBlocks * Factor &&
         Kernel.Instructions <= MaxCode / Factor &&
         BlockMerge::of("merge" + utostr(Factor), F).Factor > 1;
}

std::vector<std::string> recipesFor(const KernelInfo &Kernel, const Facts &F) {
  // Smaller kernels hardly need the 32 registers that cost no occupancy.
  constexpr unsigned ManyInstructions = 150, MostRecipes = 5;
  bool KnowsBlock = F.Block.X && F.Block.Y && F.Block.Z;
  std::string Base = KnowsBlock ? "early+roomy" : "early";
  std::vector<std::string> Recipes{Base};
  if (hasUnknownDivisor(Kernel, F))
    Recipes.push_back(Base += "+shifts");
  if (KnowsBlock && Kernel.Instructions >= ManyInstructions)
    Recipes.emplace_back("early+tight");
  if (Kernel.HasLoops)
    Recipes.push_back(Base + "+unroll+partial");
  for (unsigned Factor : {2, 4})
    if (isWorthMerging(Kernel, F, Factor))
      Recipes.push_back(Base + "+merge" + utostr(Factor));
  if (Kernel.HasLoops)
    Recipes.emplace_back("late");
  Recipes.resize(std::min<size_t>(Recipes.size(), MostRecipes));
  return Recipes;
}

} // namespace jitspec
