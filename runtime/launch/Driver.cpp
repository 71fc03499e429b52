#include "Driver.h"
#include "Errors.h"
#include <dlfcn.h>

using namespace llvm;

namespace jitspec {

template <class... Params>
static void bind(CUresult (*&Member)(Params...), void *Library,
                 const char *Name) {
  Member = [](Params...) { return CUDA_ERROR_NOT_SUPPORTED; };
  if (void *Address = Library ? dlsym(Library, Name) : nullptr)
    Member = reinterpret_cast<CUresult (*)(Params...)>(Address);
}

Driver Driver::open() {
  Driver D;
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  D.Present = Library != nullptr;
#define SPELLING(Function) #Function
#define DRIVER(Member, Function) bind(D.Member, Library, SPELLING(Function));
#include "Driver.def"
  dlerror(); // Ours is not the program's to find.
  return D;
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
