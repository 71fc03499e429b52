// Gives clang the archs of a build, each in the one spelling that it knows.

#ifndef JITSPEC_WRAPPER_ARCHFLAGS_H
#define JITSPEC_WRAPPER_ARCHFLAGS_H

#include "Arguments.h"

namespace jitspec {

/// The arch that \p Name stands for in clang's jobs.
Arch archNamedByClang(llvm::StringRef Name);

class ArchFlags {
public:
  explicit ArchFlags(BuildPlan &Plan) : Plan(Plan) {}

  /// Records the archs that nvcc's options chose.
  llvm::Error addChosen();
  /// Records one --offload-arch or --no-offload-arch.
  llvm::Error add(llvm::ArrayRef<const char *> Lists, bool Include);

  /// \returns clang's options for all that was recorded.
  std::vector<std::string> finish(bool CompilesCuda);

private:
  llvm::Error add(Arch A, bool Include);

  BuildPlan &Plan;
  std::vector<std::string> Flags;
  std::set<Arch> Included;
  bool HasArch = false, HasNative = false;
};

} // namespace jitspec

#endif
