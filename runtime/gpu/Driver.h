// The CUDA driver, opened on first use. The runtime does its own probing
// through it, because a failed driver call leaves cudaGetLastError() alone.

#ifndef JITSPEC_GPU_DRIVER_H
#define JITSPEC_GPU_DRIVER_H

#include "Arch.h"
#include <cuda.h>
#include <optional>

namespace jitspec {

struct Driver {
  /// False if there is no driver. A function that it lacks returns an error.
  bool Present = false;
#define DRIVER(Member, Function) decltype(&Function) Member;
#include "Driver.def"

  static Driver open();
};

inline const Driver &driver() {
  static const Driver Opened = Driver::open();
  return Opened;
}

/// The ID of the calling thread's context. IDs are never used again.
inline std::optional<uint64_t> currentContextID() {
  unsigned long long ID = 0;
  if (driver().CtxGetId(nullptr, &ID) != CUDA_SUCCESS)
    return std::nullopt;
  return ID;
}

/// Whether a kernel has faulted in the calling thread's context. Every call
/// then gives that error.
bool hasFaulted();

/// 0 if the driver does not say.
int deviceAttribute(CUdevice Device, CUdevice_attribute Name);
Arch deviceArch(CUdevice Device);
bool allDevicesAre(Arch GPU);

/// Success, or "<What> failed: CUDA_ERROR_...".
llvm::Error checkDriver(CUresult Result, llvm::StringRef What);

/// While one lives, this thread's calls cannot invalidate a capture that the
/// program is making on another stream.
class RelaxedCapture {
public:
  RelaxedCapture() : Active(exchange()) {}
  ~RelaxedCapture() {
    if (Active)
      exchange();
  }
  RelaxedCapture(const RelaxedCapture &) = delete;

private:
  bool exchange() {
    return driver().ThreadExchangeStreamCaptureMode(&Mode) == CUDA_SUCCESS;
  }

  CUstreamCaptureMode Mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  bool Active;
};

} // namespace jitspec

#endif
