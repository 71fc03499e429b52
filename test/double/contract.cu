// What the runtime relies on. This stock program must pass on the test double,
// and on a real GPU (gpu/contract.test), or the double proves nothing.
//
// RUN: %double DOUBLE_GPUS=%gpu-sm DOUBLE_TIMES='spin 100000' \
// RUN:   %build/test/double/programs/contract

#include "driver.h"
#include <cstring>
#include <thread>

// Unlike EXPECT_EQ this carries on, to show every difference in one run.
int differences;
#define CODE(want, ...)                                                        \
  if (int got = (__VA_ARGS__); got != (want))                                  \
  ++differences, std::printf("line %d: got %d, want %d\n", __LINE__, got, want)

extern "C" void **__cudaRegisterFatBinary(void *);
extern "C" void __cudaRegisterFatBinaryEnd(void **);
extern "C" void __cudaRegisterFunction(void **, const char *, const char *,
                                       const char *, int, void *, void *,
                                       void *, void *, void *);

__device__ int counter = 40;
__global__ void idle() {}
__global__ void spin() { // For 100 ms.
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < 100000000);
}

constexpr char Ptx[] =
    ".version 8.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry extra(\n.param .u32 unused\n)\n{\nret;\n}\n";
cudaStream_t stream, other;
void *args[] = {&differences};

CUfunction loadExtra() {
  CUmodule module;
  CUfunction kernel;
  CHECK_DRIVER(DRIVER(cuModuleLoadData)(&module, Ptx));
  CHECK_DRIVER(DRIVER(cuModuleGetFunction)(&kernel, module, "extra"));
  return kernel;
}

int launch(CUfunction kernel, unsigned shared = 0) {
  return DRIVER(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, shared, stream, args,
                                nullptr);
}

void unfitImagesGive209();

void driverErrorsAreNotTheLastError() {
  idle<<<1, 1025>>>();
  CODE(0, DRIVER(cuCtxSynchronize)());
  CODE(1, cudaGetLastError());
  CODE(1, launch(loadExtra(), 60 << 10));
  CODE(0, cudaGetLastError());
}

void homeVariablesAreFoundByName() {
  cudaFunction_t kernel;
  CUmodule home;
  CUdeviceptr byName;
  void *bySymbol;
  CHECK(cudaGetFuncBySymbol(&kernel, (void *)idle));
  CODE(0, DRIVER(cuFuncGetModule)(&home, kernel));
  CODE(0, DRIVER(cuModuleGetGlobal)(&byName, nullptr, home, "counter"));
  CHECK(cudaGetSymbolAddress(&bySymbol, counter));
  EXPECT(bySymbol == (void *)byName);
  CODE(500, DRIVER(cuModuleGetGlobal)(&byName, nullptr, home, "absent"));
}

int sharedLimit() {
  cudaFuncAttributes read;
  CHECK(cudaFuncGetAttributes(&read, idle));
  return read.maxDynamicSharedSizeBytes;
}

// cudart's header says that cudaFuncSetAttribute always wins.
void theLaterAttributeWinsExceptOverTheDriver() {
  constexpr auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  cudaKernel_t handle;
  cudaFunction_t function;
  CHECK(cudaGetKernel(&handle, idle));
  CHECK(cudaGetFuncBySymbol(&function, (void *)idle));
  CHECK(cudaFuncSetAttribute(idle, limit, 60000));
  CHECK(cudaKernelSetAttributeForDevice(handle, limit, 50000, 0));
  CODE(50000, sharedLimit());
  CODE(0, DRIVER(cuFuncSetAttribute)(function, CUfunction_attribute(limit),
                                     55000));
  CHECK(cudaFuncSetAttribute(idle, limit, 62000));
  CODE(62000, sharedLimit());
  CODE(0, launch(function, 55000));
  CODE(1, launch(function, 62000));
}

void loadingWaitsForRunningKernels() {
  spin<<<1, 1, 0, stream>>>();
  idle<<<1, 1, 0, other>>>();
  CODE(0, cudaStreamSynchronize(other));
  CODE(600, cudaStreamQuery(stream));
  loadExtra();
  CODE(0, cudaStreamQuery(stream));
}

void eventsAreReadLater() {
  CUevent start, end;
  float time;
  CODE(0, DRIVER(cuEventCreate)(&start, 0));
  CODE(0, DRIVER(cuEventCreate)(&end, 0));
  CODE(0, DRIVER(cuEventRecord)(start, stream));
  spin<<<1, 1, 0, stream>>>();
  CODE(0, DRIVER(cuEventRecord)(end, stream));
  CODE(600, DRIVER(cuEventQuery)(end));
  CODE(600, DRIVER(cuEventElapsedTime)(&time, start, end));
  finish();
  CODE(0, DRIVER(cuEventElapsedTime)(&time, start, end));
  EXPECT(time > 99);
}

int markContext(CUevent event) {
  CUcontext context;
  CODE(0, DRIVER(cuCtxGetCurrent)(&context));
  return DRIVER(cuCtxRecordEvent)(context, event);
}

void oneEventCoversAContext() {
  CUevent event;
  CODE(0, DRIVER(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING));
  spin<<<1, 1, 0, other>>>();
  CODE(0, markContext(event));
  CODE(600, DRIVER(cuEventQuery)(event));
  finish();
  CODE(0, DRIVER(cuEventQuery)(event));
}

cudaGraph_t graph;
template <class Work> int capture(Work work, cudaStream_t on = stream) {
  CHECK(cudaStreamBeginCapture(on, cudaStreamCaptureModeGlobal));
  work();
  int code = cudaStreamEndCapture(on, &graph);
  cudaGetLastError();
  return code;
}

void whatSpoilsACapture() {
  CUevent event;
  CODE(0, DRIVER(cuEventCreate)(&event, 0));
  CODE(0, DRIVER(cuEventRecord)(event, other));
  finish();
  CODE(0, capture([] { loadExtra(); }));
  CODE(901, capture([] { CODE(900, DRIVER(cuStreamQuery)(stream)); }));
  CODE(901, capture([] { CODE(900, DRIVER(cuStreamQuery)(other)); }));
  CODE(901, capture([&] { CODE(900, DRIVER(cuEventQuery)(event)); }));
  CODE(901, capture([&] { CODE(900, markContext(event)); }));
  CODE(901, capture([] { CODE(900, cudaFree(nullptr)); }));
  CODE(0, capture([&] {
         auto mode = CU_STREAM_CAPTURE_MODE_RELAXED;
         DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
         CODE(0, DRIVER(cuStreamQuery)(other));
         CODE(0, DRIVER(cuEventQuery)(event));
         DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
       }));

  cudaStream_t blocking;
  CUstreamCaptureStatus status;
  CHECK(cudaStreamCreateWithFlags(&blocking, 0));
  auto ask = [&] { CODE(906, DRIVER(cuStreamIsCapturing)(nullptr, &status)); };
  CODE(0, capture(ask, blocking));
  CODE(901, capture([] { CODE(906, DRIVER(cuStreamQuery)(0)); }, blocking));
}

void *kernelOfNode() {
  cudaGraphNode_t node;
  cudaKernelNodeParams params = {};
  size_t count = 1;
  CHECK(cudaGraphGetNodes(graph, &node, &count));
  EXPECT_EQ(count, 1u);
  CODE(0, cudaGraphKernelNodeGetParams(node, &params));
  return params.func;
}

void codeCanBeRegisteredAtAnyTime() {
  constexpr uint64_t Size = (sizeof Ptx + 7) / 8 * 8;
  // The headers that NVIDIA's fatbinary program writes for this PTX.
  // clang-format off
  static uint64_t image[12 + Size / 8] = {
      0x00100001BA55ED50, 80 + Size,
      0x0000005001010001, Size, 0x4000000000, 0x4B00080000, 0, 0x11, 0, 0, 72};
  // clang-format on
  std::memcpy(&image[12], Ptx, sizeof Ptx);
  static uint64_t wrapper[3] = {0x1466243b1, uint64_t(image)};
  static char stub;
  void **handle = __cudaRegisterFatBinary(wrapper);
  __cudaRegisterFunction(handle, &stub, "extra", "extra", -1, 0, 0, 0, 0, 0);
  __cudaRegisterFatBinaryEnd(handle);
  CODE(0, capture([] {
         CODE(0, cudaLaunchKernel((void *)&stub, 1, 1, args, 0, stream));
       }));
  EXPECT(kernelOfNode() == &stub);
}

void aResetMakesANewContext() {
  unsigned long long before, after;
  int value = 1;
  CODE(0, DRIVER(cuCtxGetId)(nullptr, &before));
  std::thread([&] { CODE(201, DRIVER(cuCtxGetId)(nullptr, &after)); }).join();
  CHECK(cudaMemcpyToSymbol(counter, &value, sizeof value));
  CHECK(cudaDeviceReset());
  CODE(709, DRIVER(cuCtxGetId)(nullptr, &after));
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  CODE(40, value);
  CODE(0, DRIVER(cuCtxGetId)(nullptr, &after));
  EXPECT(before != after);
}

int main() {
  std::setbuf(stdout, nullptr);
  unfitImagesGive209();
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  driverErrorsAreNotTheLastError();
  homeVariablesAreFoundByName();
  theLaterAttributeWinsExceptOverTheDriver();
  loadingWaitsForRunningKernels();
  eventsAreReadLater();
  oneEventCoversAContext();
  whatSpoilsACapture();
  codeCanBeRegisteredAtAnyTime();
  aResetMakesANewContext();
  return differences ? 1 : pass();
}
