// What the workloads share: buffers, the launch loop and the CPU check.
//
// A workload's device code is written once, inside DEVICE_CODE, and is both
// compiled ahead of time and kept as text. With --nvrtc that text is compiled
// with the values written in where it says BY_HAND, and with the launch
// geometry as constants: what a programmer would do without jitspec.

#ifndef JITSPEC_BENCHMARK_HARNESS_CUH
#define JITSPEC_BENCHMARK_HARNESS_CUH

#include "../Require.cuh"
#include <cmath>
#include <dlfcn.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define DEVICE_CODE(...)                                                       \
  constexpr const char *Source = #__VA_ARGS__;                                 \
  __VA_ARGS__
#define KERNEL extern "C" __global__ void
#define SHARED_FN __host__ __device__ inline
#define BY_HAND
#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)
/// The statement that gives an argument its present value.
#define FIX(Name) assignment(#Name, Name)

inline bool UseNvrtc;

inline std::string assignment(const std::string &Name, double Value) {
  char Text[32];
  std::snprintf(Text, sizeof Text, "%a", Value);
  return Name + "=" + Text + ";";
}

/// The same values on the host and on the device.
struct Buffer {
  std::vector<float> Host;
  float *Device;

  explicit Buffer(size_t Size) : Host(Size) {
    static unsigned State = 1;
    for (float &Value : Host)
      Value = ((State = State * 1664525 + 1013904223) >> 8) * 0x1p-24f;
    check(cudaMalloc(&Device, Size * sizeof(float)));
    upload();
  }
  void upload() {
    check(cudaMemcpy(Device, Host.data(), Host.size() * sizeof(float),
                     cudaMemcpyDefault));
  }

  /// Compares every Step'th element with what the CPU computes for it.
  template <class Fn> void verify(Fn Reference, size_t Step = 1) const {
    std::vector<float> Got(Host.size());
    check(cudaMemcpy(Got.data(), Device, Got.size() * sizeof(float),
                     cudaMemcpyDefault));
    for (size_t I = 0; I < Got.size(); I += Step) {
      float Want = Reference(I);
      require(std::fabs(Got[I] - Want) <= 1e-3f * (1 + std::fabs(Want)),
              "the GPU and the CPU disagree");
    }
  }
};

// Loaded on demand, so that the other runs do not pay for it.
#define NVRTC(Name) reinterpret_cast<decltype(&Name)>(dlsym(Nvrtc, #Name))

inline const void *compileByHand(const std::string &Text, const char *Name) {
  void *Nvrtc = dlopen("libnvrtc.so.13", RTLD_NOW);
  require(Nvrtc, "libnvrtc.so.13 is missing");
  cudaDeviceProp Gpu;
  check(cudaGetDeviceProperties(&Gpu, 0));
  std::string Arch = "-arch=sm_" + std::to_string(Gpu.major * 10 + Gpu.minor);
  const char *Options[] = {Arch.c_str()};
  nvrtcProgram Program;
  size_t Size;
  NVRTC(nvrtcCreateProgram)(&Program, Text.c_str(), Name, 0, nullptr, nullptr);
  require(!NVRTC(nvrtcCompileProgram)(Program, 1, Options), "NVRTC failed");
  NVRTC(nvrtcGetCUBINSize)(Program, &Size);
  std::vector<char> Cubin(Size);
  NVRTC(nvrtcGetCUBIN)(Program, Cubin.data());
  cudaLibrary_t Library;
  cudaKernel_t Kernel;
  check(cudaLibraryLoadData(&Library, Cubin.data(), nullptr, nullptr, 0,
                            nullptr, nullptr, 0));
  check(cudaLibraryGetKernel(&Kernel, Library, Name));
  return Kernel;
}

/// Launches a kernel on at least the given number of threads.
class Launcher {
public:
  template <class Fn>
  Launcher(Fn *Kernel, const char *Name, const char *Source, int Threads,
           const std::string &Values)
      : Function((const void *)Kernel), Blocks((Threads + 255) / 256) {
    if (UseNvrtc)
      Function = compileByHand(
          "#define KERNEL extern \"C\" __global__ void\n"
          "#define SHARED_FN __device__ inline\n"
          "#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)\n"
          "#define blockDim make_block()\n"
          "#define gridDim make_grid()\n"
          "__device__ uint3 make_block() { return {256, 1, 1}; }\n"
          "__device__ uint3 make_grid() { return {" +
              std::to_string(Blocks) + ", 1, 1}; }\n#define BY_HAND " + Values +
              "\n" + Source,
          Name);
  }

  template <class... Ts> void operator()(Ts... Args) const {
    void *Pointers[] = {&Args...};
    check(cudaLaunchKernel(Function, Blocks, 256, Pointers, 0, nullptr));
  }

private:
  const void *Function;
  unsigned Blocks;
};

#define LAUNCHER(Kernel, ...) Launcher(Kernel, #Kernel, Source, __VA_ARGS__)

constexpr int Steps = 400;

/// Calls Step(1) to Step(Steps), and now and then waits, as a solver would.
template <class Fn> void iterate(Fn Step) {
  for (int I = 1; I <= Steps; ++I) {
    Step(I);
    if (I % 10 == 0)
      check(cudaDeviceSynchronize());
  }
}

#endif
