// The files of jitspec and of LLVM that a build needs.

#ifndef JITSPEC_WRAPPER_INSTALLATION_H
#define JITSPEC_WRAPPER_INSTALLATION_H

#include "CudaVersion.h"
#include "Toolkit.h"

namespace jitspec {

class Installation {
public:
  Installation();

  /// With symbolic links resolved.
  const std::string &program() const { return Program; }

  std::string linkerWrapper() const { return at("bin/jitspec-linker-wrapper"); }
  std::string libraryDir() const { return at("lib"); }
  std::string runtime() const { return at("lib/libjitspec.so"); }
  /// As a machine that only runs programs has it.
  std::string runtimeToLoad() const { return at("lib/libjitspec.so.1"); }
  std::string thunks() const { return at("lib/jitspec/thunks.bc"); }
  std::string hooks() const { return at("lib/libjitspec_hooks.a"); }
  std::string hookFlags() const { return at("lib/jitspec/hooks.rsp"); }
  std::string passPlugin() const { return at("lib/jitspec/JitSpecPlugin.so"); }
  std::string clangPlugin() const { return at("lib/jitspec/JitSpecClang.so"); }
  std::string compatHeader() const {
    return at("lib/jitspec/include/nvcc_compat.h");
  }
  std::string includeDir() const { return at("include"); }
  std::string openMPFolder() const { return at("lib/jitspec/openmp"); }
  /// For a compiler's -B, which then links through the linker wrapper.
  std::string linkerFolder() const { return at("lib/jitspec/ld/"); }

  /// A program of the LLVM that jitspec was built with.
  static std::string llvmTool(llvm::StringRef Name);

private:
  std::string at(llvm::StringRef Relative) const;

  std::string Program, Prefix;
};

/// The toolkit at \p Root, or the first that is found if that is empty. Fails
/// unless programs can be built with it.
llvm::Expected<Toolkit> findBuildToolkit(llvm::StringRef Root);

/// The version of the toolkit at \p Root, or of the first that is found if that
/// is empty. Without a toolkit it is the newest.
CudaVersion versionOfToolkit(llvm::StringRef Root);

/// Where the toolkit's host libraries are.
std::string libraryFolder(const Toolkit &Kit);

} // namespace jitspec

#endif
