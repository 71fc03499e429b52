// Objects can be compiled for different archs and with different flags, but a
// device link gives one module per arch. This decides what goes into each.

#ifndef JITSPEC_WRAPPER_DEVICEPLAN_H
#define JITSPEC_WRAPPER_DEVICEPLAN_H

#include "CudaVersion.h"
#include "LinkObject.h"
#include "StaticNames.h"
#include "WrapperArgs.h"

namespace jitspec {

struct DevicePart {
  llvm::StringRef Object;
  const DeviceCode *Code;
};

struct DevicePlan {
  Arch Target;
  CodegenFlags Flags;
  bool WantsPtx = false, WantsSass = true;
  std::vector<DevicePart> Parts;
  StaticNames Renamed;
};

/// One plan for each arch that some object has and that all can serve.
llvm::Expected<std::vector<DevicePlan>>
planDeviceLinks(llvm::ArrayRef<const LinkObject *> Objects,
                const WrapperArgs &Args, CudaVersion Cuda);

} // namespace jitspec

#endif
