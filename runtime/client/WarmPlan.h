// Works out what a program will ask of the compiler on some GPU. The GPU need
// not be present.

#ifndef JITSPEC_CLIENT_WARMPLAN_H
#define JITSPEC_CLIENT_WARMPLAN_H

#include "Cache.h"
#include "Fatbinary.h"
#include "Profile.h"

namespace jitspec {

struct PlannedCompile {
  llvm::StringRef Image; ///< The payload of a bitcode image.
  CompileRequest Request;
  EntrySummary Summary;
  uint32_t Instructions = 0; ///< Of its kernel.
  bool Cached = false;
};

struct WarmPlan {
  std::vector<PlannedCompile> Compiles; ///< No key comes twice.
  std::vector<Profile> Profiles;        ///< Those that are of this program.
  /// Modules that run without us, and modules that cannot run at all.
  unsigned WithSass = 0, WithPTX = 0, WithNothing = 0;

  size_t missing() const;
};

struct WarmOptions {
  Arch GPU;
  /// For programs that load whole modules (CUDA_MODULE_LOADING=EAGER).
  bool Eager = false;
  std::vector<Profile> Profiles;
};

/// Takes the images of each module, and refers to their payloads. Fails if no
/// module of the program can run on the GPU.
llvm::Expected<WarmPlan> planWarming(const Cache &Store,
                                     llvm::ArrayRef<std::vector<Image>> Modules,
                                     const WarmOptions &Options);

/// As `jitspec cache has --json` and the C API give it.
llvm::json::Value describeAsJson(const WarmPlan &Plan);

} // namespace jitspec

#endif
