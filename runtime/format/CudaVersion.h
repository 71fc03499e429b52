// The versions of CUDA that jitspec works with, and all that differs between
// them, but for cudart's calls, which runtime/launch/abi/CudartVersions.h has.

#ifndef JITSPEC_FORMAT_CUDAVERSION_H
#define JITSPEC_FORMAT_CUDAVERSION_H

#include "Arch.h"
#include <optional>
#include <vector>

namespace jitspec {

/// The oldest arch of CUDA 13, and so the default: bitcode for it serves all.
constexpr Arch OldestArch{75};

struct CudaVersion {
  unsigned Number = 0; ///< 12060 for 12.6.

  /// Nothing if the toolkit at \p Root has no headers.
  static std::optional<CudaVersion> ofToolkit(llvm::StringRef Root);

  unsigned major() const { return Number / 1000; }
  std::string str() const;
  bool isSupported() const;
  /// The first release of NVIDIA's driver that jitspec can use with it.
  unsigned oldestDriver() const { return major() >= 13 ? 580 : 560; }

  /// The PTX that a build asks for: 85 for ISA 8.5.
  uint32_t ptxVersion() const;
  /// The plain archs that jitspec builds for with it, from the oldest.
  std::vector<Arch> archs() const;
  bool buildsFor(Arch A) const;
  /// "libcudart.so.12" for "cudart".
  std::string library(llvm::StringRef Name) const;
  /// Where Thrust, CUB and libcu++ are, given where cuda.h is.
  std::string ccclFolder(llvm::StringRef Include) const;
  /// Whether its NVRTC knows --no-cache.
  bool nvrtcTakesNoCache() const { return Number >= 12090; }

  auto operator<=>(const CudaVersion &) const = default;
};

/// One of each supported major version, from the newest. The first is assumed
/// where there is no toolkit.
constexpr CudaVersion CudaMajors[] = {{13000}, {12060}};
constexpr CudaVersion OldestCuda = std::end(CudaMajors)[-1];
/// For people.
constexpr llvm::StringLiteral SupportedCuda = "CUDA 12.6 to 13.x";

/// The function to use where the driver is too old for \p Name, or null.
const char *olderDriverFunction(llvm::StringRef Name);

/// The one attribute of a kernel that the driver and cudart number differently.
struct SharedMemoryMode {
  static constexpr int InCudart = 16, InDriver = 17;
  static constexpr CudaVersion Since{13040};

  static int toDriver(int Name) { return Name == InCudart ? InDriver : Name; }
  static int toCudart(int Name) { return Name == InDriver ? InCudart : Name; }
};

} // namespace jitspec

#endif
