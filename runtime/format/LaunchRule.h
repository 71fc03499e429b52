// How compiled code must be launched to do the work of the program's launch.
// The compiler decides it, and it is stored with the code: nothing else works
// it out.

#ifndef JITSPEC_FORMAT_LAUNCHRULE_H
#define JITSPEC_FORMAT_LAUNCHRULE_H

#include "Recipe.h"
#include "llvm/Support/MathExtras.h"

namespace jitspec {

struct LaunchRule {
  /// Along each axis, how many of the program's blocks one block stands for. 0
  /// means one, so that the default rule leaves the launch as it is.
  Extent MergedBlocks;
  /// How much stack it takes depends on its data, as when it recurses. The
  /// program's limit was chosen for other code, so it must not run as a
  /// variant.
  bool GrowsStack = false;

  /// Unless 0, the threads along x are dealt from the program's blocks of
  /// ProgramThreads into flat blocks of Threads. That precedes the merging.
  uint32_t ProgramThreads = 0, Threads = 0;
  /// It waits for the kernel before it by itself, and so may start early.
  bool Overlaps = false;
  /// The launch may choose the order of its blocks, by asking for Forwards
  /// bytes of dynamic shared memory or for one more.
  bool Steered = false;
  static constexpr unsigned Forwards = 2;

  bool changesLaunch() const {
    return !MergedBlocks.empty() || Threads || Overlaps;
  }

  /// The block to launch in place of the program's.
  Extent block(const Extent &Program) const {
    return Threads ? Extent{Threads, 1, 1} : Program;
  }

  /// The grid to launch in place of the program's.
  Extent grid(const Extent &Program) const {
    auto Divide = [](uint32_t Size, uint32_t By) {
      return By ? llvm::divideCeil(Size, By) : Size;
    };
    uint32_t X =
        Threads ? Divide(Program.X * ProgramThreads, Threads) : Program.X;
    return {Divide(X, MergedBlocks.X), Divide(Program.Y, MergedBlocks.Y),
            Divide(Program.Z, MergedBlocks.Z)};
  }

  /// Version 1 of entries and saved kernels stores no rule. This is the one
  /// that their code was compiled for, and it must never change.
  static LaunchRule ofVersion1(const std::optional<Recipe> &How,
                               const Facts &F);

  bool operator==(const LaunchRule &) const = default;
};

/// For people: "grid / 2,1,1", or nothing for the default rule.
std::string describe(const LaunchRule &Rule);

template <class IO> void mapRecord(IO &Map, LaunchRule &R) {
  Map("merged_blocks", R.MergedBlocks);
  Map("grows_stack", R.GrowsStack);
  Map("program_threads", R.ProgramThreads);
  Map("threads", R.Threads);
  Map("overlaps", R.Overlaps);
  Map("steered", R.Steered);
}

} // namespace jitspec

#endif
