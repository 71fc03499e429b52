// Each recipe that is timed costs a compile and some launches, so only those
// are offered that can change the code and have a chance to win. The first,
// which is used untimed, is the one that loses least often: left to itself,
// ptxas saves registers for an occupancy that the launch may not even reach.

#include "SearchSpace.h"

using namespace llvm;

namespace jitspec {

/// Merging pays only while enough blocks remain to fill a large GPU.
bool isWorthMerging(const KernelInfo &Kernel, const Facts &F, unsigned Factor) {
  constexpr uint64_t FewestBlocks = 512;
  constexpr unsigned MaxCode = 2000, MostBlocks = 16;
  uint64_t Blocks = uint64_t{std::max(F.Grid.X, 1U)} * std::max(F.Grid.Y, 1U) *
                    std::max(F.Grid.Z, 1U);
  return Factor <= MostBlocks && Blocks >= FewestBlocks * Factor &&
         Kernel.Instructions <= MaxCode / Factor;
}

/// Each thread then has work for several, so fewer blocks keep the GPU busy.
bool isWorthJamming(const KernelInfo &Kernel, const Facts &F, unsigned Axis,
                    unsigned Factor, unsigned Multiprocessors) {
  constexpr unsigned MaxCode = 4000, MostBlocks = 8;
  return Kernel.Mergeable && Kernel.HasLoops && Factor <= MostBlocks &&
         (Axis == 1 ? F.Grid.X : F.Grid.Y) >= Factor &&
         F.Grid.product() >= uint64_t{Multiprocessors} * Factor * 3 / 4 &&
         Kernel.Instructions <= MaxCode / Factor;
}

/// Multiprocessors are evenly loaded from some four blocks each. Blocks of
/// under two warps cannot fill them, and those of over 16 leave gaps.
uint8_t fittingWarps(const Facts &F, unsigned Multiprocessors) {
  constexpr uint64_t EvenLoad = 4, Usual = 8;
  if (!F.Block.isKnown() || !F.Grid.isKnown() || !Multiprocessors)
    return 0;
  uint64_t Threads = F.Block.product(), Blocks = F.Grid.product();
  uint64_t Wanted = EvenLoad * Multiprocessors;
  uint64_t Warps =
      std::clamp<uint64_t>(bit_floor(Threads * Blocks / 32 / Wanted), 1, Usual);
  bool Helps = Warps * 32 < Threads ? Blocks < Wanted || Threads > 512
                                    : Threads < 64 && Blocks > Wanted;
  return Helps && Warps * 32 != Threads ? Warps : 0;
}

std::vector<Recipe> recipesFor(const KernelInfo &Kernel, const Facts &F,
                               unsigned Multiprocessors) {
  // Smaller kernels hardly need the 32 registers that cost no occupancy.
  constexpr unsigned ManyInstructions = 150, MostRecipes = 5;
  std::vector<Recipe> Recipes{Recipe{.Roomy = 1}.fittedTo(Kernel, F)};
  auto Offer = [&](const Recipe &R) {
    bool Applies = R.fittedTo(Kernel, F) == R;
    if (Applies && Recipes.size() < MostRecipes)
      Recipes.push_back(R);
    return Applies;
  };

  Recipe Base = Recipes.front(), Shifted = Base, Multiplied = Base;
  Shifted.Shifts = Multiplied.Multiply = 1;
  if (Offer(Shifted))
    Base = Shifted;
  Offer(Multiplied);
  Recipe Skipping = Base;
  Skipping.Zeros = 1;
  Offer(Skipping);
  Recipe Regrouped = Base;
  if ((Regrouped.Warps = fittingWarps(F, Multiprocessors)))
    Offer(Regrouped);
  if (Kernel.Instructions >= ManyInstructions)
    Offer({.Tighten = 1});
  Recipe Unrolled = Base;
  Unrolled.Unroll = Unrolled.Partial = 1;
  Offer(Unrolled);
  for (uint8_t Factor : {2, 4}) {
    Recipe Merged = Base;
    Merged.Merge = Factor;
    if (isWorthMerging(Kernel, F, Factor))
      Offer(Merged);
  }
  if (Kernel.HasLoops)
    Offer({.Late = 1});
  return Recipes;
}

std::optional<std::string> findDearConstant(const KernelInfo &Kernel,
                                            const Facts &F) {
  // Each of these costs a thread one load, and a register.
  constexpr unsigned MostScalars = 16;
  unsigned Scalars = 0;
  for (const Cell &C : Kernel.Cells)
    if (C.At.isConstant() && !F.valueOf(C) &&
        (C.Kind >= Cell::Use::Table || ++Scalars > MostScalars))
      return C.At.Variable;
  return std::nullopt;
}

} // namespace jitspec
