// The driver's calls about devices, contexts, memory and modules.

#include "Entry.h"
#include <cstring>

using namespace fake;

CUresult cuInit(unsigned) {
  Call Entered;
  machine().Initialized = true;
  return machine().Archs.empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *Count) {
  *Count = int(machine().Archs.size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Attribute,
                              CUdevice Device) {
  Call Entered;
  if (size_t(Device) >= machine().Archs.size())
    return CUDA_ERROR_INVALID_DEVICE;
  unsigned SM = machine().Archs[Device];
  *Value = Attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? SM / 10
           : Attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? SM % 10
           : Attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT     ? 100
                                                                       : 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *Name, int Size, CUdevice Device) {
  std::snprintf(Name, Size, "Double %u", machine().Archs.at(Device));
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate(CUcontext *Out, CUctxCreateParams *, unsigned,
                     CUdevice Device) {
  Call Entered;
  currentContext() = new Context{Device};
  currentContext()->create();
  return give(Out, currentContext());
}

CUresult cuCtxDestroy(CUcontext Handle) {
  Call Entered;
  as<Context>(Handle).Id = 0;
  if (currentContext() == &as<Context>(Handle))
    currentContext() = nullptr;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext Handle) {
  return give(&currentContext(), Handle);
}

CUresult cuCtxGetCurrent(CUcontext *Out) { return give(Out, currentContext()); }

CUresult cuCtxGetId(CUcontext Handle, unsigned long long *Id) {
  Call Entered;
  if (!Handle)
    TRY(contextError());
  *Id = Handle ? as<Context>(Handle).Id : currentContext()->Id;
  return *Id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuCtxGetDevice(CUdevice *Device) {
  IN_CONTEXT;
  *Device = Current.Device;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *Value, CUlimit Limit) {
  *Value = 1024;
  return Limit == CU_LIMIT_STACK_SIZE ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

// Device memory is host memory.
CUresult cuMemAlloc(CUdeviceptr *Address, size_t Size) {
  IN_CONTEXT;
  TRY(checkUnsafeCall());
  void *Memory = std::aligned_alloc(512, (Size + 511) / 512 * 512);
  *Address = reinterpret_cast<CUdeviceptr>(std::memset(Memory, 0, Size));
  machine().Allocations[*Address] = Size;
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *Base, size_t *Size,
                              CUdeviceptr Address) {
  IN_CONTEXT;
  auto It = machine().Allocations.upper_bound(Address);
  if (It == machine().Allocations.begin() ||
      (--It, Address >= It->first + It->second))
    return CUDA_ERROR_NOT_FOUND;
  if (Base)
    *Base = It->first;
  if (Size)
    *Size = It->second;
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **Out, size_t Size, unsigned) {
  IN_CONTEXT;
  return give(Out, std::calloc(Size, 1));
}

CUresult cuMemcpyAsync(CUdeviceptr To, CUdeviceptr From, size_t Size,
                       CUstream Handle) {
  ON_STREAM(Handle);
  trace(S->Capturing ? "FAULT a copy was captured" : "copy");
  std::memcpy(reinterpret_cast<void *>(To), reinterpret_cast<void *>(From),
              Size);
  return CUDA_SUCCESS;
}

CUresult cuMemcpy(CUdeviceptr To, CUdeviceptr From, size_t Size) {
  TRY(cuStreamSynchronize(nullptr));
  std::memcpy(reinterpret_cast<void *>(To), reinterpret_cast<void *>(From),
              Size);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Size,
                           CUstream Handle) {
  TRY(cuStreamSynchronize(Handle)); // As for pageable memory.
  std::memcpy(To, reinterpret_cast<void *>(From), Size);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *Mode) {
  *Mode = CU_MODULE_LAZY_LOADING;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *Out, const void *Image) {
  IN_CONTEXT;
  if (std::getenv("DOUBLE_FAIL_LOADS"))
    return CUDA_ERROR_OUT_OF_MEMORY;
  auto Read = readCode(Image, machine().Archs[Current.Device]);
  if (!Read)
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  return give(Out, Current.load(*Read, "loaded"));
}

CUresult cuModuleUnload(CUmodule Handle) {
  Call Entered;
  auto &M = as<Module>(Handle);
  if (!M.usable("module", true))
    return CUDA_ERROR_INVALID_HANDLE;
  trace("unload " + M.Label +
        (M.Owner->idleAt() > machine().Now ? " WAITED" : ""));
  machine().waitUntil(M.Owner->idleAt());
  M.Destroyed = true;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Out, CUmodule Handle,
                             const char *Name) {
  IN_CONTEXT;
  auto &M = as<Module>(Handle);
  if (!M.usable("module"))
    return CUDA_ERROR_INVALID_HANDLE;
  auto It = M.Functions.find(Name);
  if (It == M.Functions.end())
    return CUDA_ERROR_NOT_FOUND;
  Current.load(It->second);
  return give(Out, &It->second);
}

CUresult cuModuleGetGlobal(CUdeviceptr *Address, size_t *Size, CUmodule Handle,
                           const char *Name) {
  IN_CONTEXT;
  auto &M = as<Module>(Handle);
  if (!M.usable("module"))
    return CUDA_ERROR_INVALID_HANDLE;
  auto It = M.Variables.find(Name);
  if (It == M.Variables.end())
    return CUDA_ERROR_NOT_FOUND;
  if (Address)
    *Address = reinterpret_cast<CUdeviceptr>(It->second.data());
  if (Size)
    *Size = It->second.size();
  return CUDA_SUCCESS;
}

CUresult cuFuncLoad(CUfunction Kernel) {
  IN_CONTEXT;
  if (!as<Function>(Kernel).Parent->usable("kernel"))
    return CUDA_ERROR_INVALID_HANDLE;
  Current.load(as<Function>(Kernel));
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *Out, CUfunction Kernel) {
  return give(Out, as<Function>(Kernel).Parent);
}

/// The setting \p Name for code that was loaded through the driver.
static int forVariants(CUfunction Kernel, const char *Name, int Default) {
  const char *Value = std::getenv(Name);
  return Value && as<Function>(Kernel).Parent->Label.starts_with("loaded")
             ? std::stoi(Value)
             : Default;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Attribute,
                            CUfunction Kernel) {
  Call Entered;
  TRY(cuFuncLoad(Kernel));
  std::map<CUfunction_attribute, int> All = as<Function>(Kernel).Attributes;
  All.insert(
      {{CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
       {CU_FUNC_ATTRIBUTE_NUM_REGS,
        forVariants(Kernel, "DOUBLE_REGISTERS", ownRegisters())},
       {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
        forVariants(Kernel, "DOUBLE_FRAME", 0)},
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, DefaultSharedLimit},
       {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, -1}});
  *Value = All[Attribute];
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction Kernel, CUfunction_attribute Attribute,
                            int Value) {
  Call Entered;
  TRY(cuFuncLoad(Kernel));
  as<Function>(Kernel).Attributes[Attribute] = Value;
  as<Function>(Kernel).Overridden.insert(Attribute);
  return CUDA_SUCCESS;
}

CUresult cuFuncSetCacheConfig(CUfunction Kernel, CUfunc_cache) {
  return cuFuncLoad(Kernel);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                     CUfunction Kernel,
                                                     int Threads, size_t) {
  *Blocks = forVariants(Kernel, "DOUBLE_BLOCKS", std::min(32, 2048 / Threads));
  return cuFuncLoad(Kernel);
}
