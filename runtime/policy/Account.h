// What one run of a program saved and spent. All times are in microseconds.

#ifndef JITSPEC_POLICY_ACCOUNT_H
#define JITSPEC_POLICY_ACCOUNT_H

#include "Json.h"

namespace jitspec {

enum class Cost : uint8_t {
  StartUp,
  Watching,
  Events,
  Trials, ///< By how much variants were slower than the generic kernel.
  Loads,
  Profiles,
  Guards,
  Waiting,  ///< For compiles, or for the GPU when the host had work of its own.
  Hooks,    ///< From a call to its launch, as far as the GPU waits for that.
  Compiles, ///< By how much the workers are estimated to have slowed the host.
};

inline llvm::ArrayRef<llvm::StringLiteral> enumNames(Cost) {
  static constexpr llvm::StringLiteral Names[] = {
      "start-up", "watching", "events",  "trials", "loads",
      "profiles", "guards",   "waiting", "hooks",  "compiles"};
  return Names;
}

/// A time for each Cost.
using Costs = std::array<double, size_t(Cost::Compiles) + 1>;

struct Account {
  std::string Program;
  uint64_t Started = 0; ///< Since 1970. It tells runs apart.
  double Elapsed = 0;
  double Work = 0; ///< What the generic kernels would have taken on the GPU.
  double Saved = 0;
  Costs Spent{};
  /// What else the host did while the GPU had work, which delayed nothing.
  double Hidden = 0;
  uint64_t Kernels = 0;
  /// The host had work of its own, so that holding it made the run longer.
  bool HoldingHurts = false;

  double on(Cost Kind) const { return Spent[static_cast<size_t>(Kind)]; }
  double spent() const { return llvm::sum_of(Spent); }
};

template <class IO> void mapRecord(IO &Map, Account &A) {
  Map("program", A.Program);
  Map("started", A.Started);
  Map("elapsed", A.Elapsed);
  Map("work", A.Work);
  Map("saved", A.Saved);
  for (auto [Name, Time] : llvm::zip_equal(enumNames(Cost()), A.Spent))
    Map(Name, Time);
  Map("hidden", A.Hidden);
  Map("kernels", A.Kernels);
  Map("holding_hurts", A.HoldingHurts);
}

} // namespace jitspec

#endif
