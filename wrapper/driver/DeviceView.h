// Clang preprocesses a CUDA file for each GPU and for the host, but -E and -MD
// show only what the host saw. A compiler cache or a build system would miss a
// change under `#ifdef __CUDA_ARCH__`, so we append what the GPUs saw.

#ifndef JITSPEC_WRAPPER_DEVICEVIEW_H
#define JITSPEC_WRAPPER_DEVICEVIEW_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace jitspec {

class DeviceView {
public:
  /// Gives each device job a dependency file of its own.
  explicit DeviceView(clang::driver::Compilation &C);

  /// Call this once the jobs have succeeded.
  llvm::Error append() const;

private:
  struct Appendix {
    std::string From, To;
    bool IsSource;
  };
  std::vector<Appendix> Appendices;
};

} // namespace jitspec

#endif
