#include "Driver.h"
#include "CudaVersion.h"
#include "Errors.h"
#include "SharedLibrary.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace jitspec {

template <class... Params>
static void bind(CUresult (*&Member)(Params...), SharedLibrary &Library,
                 const char *Name) {
  Member = [](Params...) { return CUDA_ERROR_NOT_SUPPORTED; };
  if (const char *Older = olderDriverFunction(Name))
    Library.bind(Member, Older);
  Library.bind(Member, Name);
}

Driver Driver::open() {
  Driver D;
  SharedLibrary Library("libcuda.so.1");
  D.Present = Library.isOpen();
#define SPELLING(Function) #Function
#define DRIVER(Member, Function) bind(D.Member, Library, SPELLING(Function));
#include "Driver.def"
  return D;
}

bool hasFaulted() {
  unsigned long long ID = 0;
  CUresult Result = driver().CtxGetId(nullptr, &ID);
  return Result >= CUDA_ERROR_ILLEGAL_ADDRESS &&
         Result != CUDA_ERROR_CONTEXT_IS_DESTROYED &&
         Result != CUDA_ERROR_NOT_SUPPORTED;
}

int deviceAttribute(CUdevice Device, CUdevice_attribute Name) {
  int Value = 0;
  driver().DeviceGetAttribute(&Value, Name, Device);
  return Value;
}

Arch deviceArch(CUdevice Device) {
  return {static_cast<unsigned>(
      deviceAttribute(Device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *
          10 +
      deviceAttribute(Device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))};
}

bool allDevicesAre(Arch GPU) {
  int Count = 0;
  driver().DeviceGetCount(&Count);
  return all_of(seq(Count),
                [&](int Device) { return deviceArch(Device) == GPU; });
}

Error checkDriver(CUresult Result, StringRef What) {
  if (Result == CUDA_SUCCESS)
    return Error::success();
  const char *Name = nullptr;
  if (driver().GetErrorName(Result, &Name) != CUDA_SUCCESS)
    return makeError(What + " failed: error " +
                     Twine(static_cast<int>(Result)));
  return makeError(What + " failed: " + Name);
}

} // namespace jitspec
