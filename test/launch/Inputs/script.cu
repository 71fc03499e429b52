// A CUDA program that does what its arguments say, so that one build serves
// every test. A step is COMMAND[:VALUE]; 5xA+B does A and then B five times.
// Each argument is echoed, and each error reported, among the double's lines.

#include "driver.h"
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

__device__ int counter = 40;
__constant__ int weight = 2;

__global__ void scale(float *out, int n) {
  for (int i = 0; i < n; ++i)
    out[i * blockDim.x + threadIdx.x] *= 2;
}
__global__ void count(int n) {
  for (int i = 0; i < n; ++i)
    atomicAdd(&counter, 1);
}
__global__ void tally(float *out) { *out = counter; }
__global__ void weigh(float *out) {
  for (int i = 0; i < weight; ++i)
    out[i] += 1;
}
__global__ void indirect(void (**callee)()) { (*callee)(); }
__global__ void spin() {}
__global__ void meet(int n) {
  atomicAdd(&counter, 1);
  while (atomicAdd(&counter, 0) < n)
    ;
}

namespace {

thread_local cudaStream_t stream;
thread_local std::map<int, cudaStream_t> streams;
thread_local int grid = 4, block = 32, shared, offset, ticks;
thread_local cudaGraph_t graph;
thread_local cudaGraphExec_t exec;
thread_local void *library;
volatile std::sig_atomic_t childSignals;

float *data() {
  static thread_local float *memory;
  if (!memory)
    cudaMalloc(&memory, 4096);
  return memory + offset;
}

template <class... Args> void launch(void (*kernel)(Args...), Args... args) {
  void *pointers[] = {&args..., nullptr};
  cudaError_t code =
      cudaLaunchKernel((void *)kernel, grid, block, pointers, shared, stream);
  EXPECT(!code || code == cudaPeekAtLastError());
}

void editNode(int n) {
  cudaGraphNode_t node;
  cudaKernelNodeParams params;
  size_t one = 1;
  CHECK(cudaGraphGetNodes(graph, &node, &one));
  CHECK(cudaGraphKernelNodeGetParams(node, &params));
  EXPECT(params.func == (void *)scale);
  void *args[] = {params.kernelParams[0], &n};
  params.kernelParams = args;
  CHECK(cudaGraphExecKernelNodeSetParams(exec, node, &params));
}

void forkAndWait(int) {
  int status;
  if (pid_t child = fork())
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

void useUpFiles(int left) {
  rlimit limit{256, 256};
  setrlimit(RLIMIT_NOFILE, &limit);
  int last = 0;
  for (int file; (file = open("/dev/null", O_RDONLY)) >= 0;)
    last = file;
  while (left--)
    close(last--);
}

// clang-format off
const std::map<std::string, void (*)(int)> commands = {
  {"scale",    [](int n) { launch(scale, data(), n); }},
  {"ticking",  [](int) { launch(scale, data(), ++ticks); }},
  {"count",    [](int n) { launch(count, n); }},
  {"tally",    [](int) { launch(tally, data()); }},
  {"weigh",    [](int) { launch(weigh, data()); }},
  {"indirect", [](int) { launch<void (**)()>(indirect, nullptr); }},
  {"spin",     [](int) { launch(spin); }},
  {"meet",     [](int n) { launch(meet, n); }},
  {"grid",     [](int n) { grid = n; }},
  {"block",    [](int n) { block = n; }},
  {"shared",   [](int n) { shared = n; }},
  {"offset",   [](int n) { offset = n; }},
  {"opt-in",   [](int n) { cudaFuncSetAttribute(
                   scale, cudaFuncAttributeMaxDynamicSharedMemorySize, n); }},
  {"by-handle",[](int n) { cudaKernel_t handle; cudaGetKernel(&handle, scale);
                   cudaKernelSetAttributeForDevice(handle,
                     cudaFuncAttributeMaxDynamicSharedMemorySize, n, 0); }},
  {"preload",  [](int) { cudaFuncAttributes out;
                         cudaFuncGetAttributes(&out, scale); }},

  {"set",      [](int n) { cudaMemcpyToSymbol(counter, &n, sizeof n); }},
  {"get",      [](int n) { if (!cudaMemcpyFromSymbol(&n, counter, sizeof n))
                             std::fprintf(stderr, "counter is %d\n", n); }},
  {"weight",   [](int n) { cudaMemcpyToSymbol(weight, &n, sizeof n); }},
  {"escape",   [](int) { void *out; cudaGetSymbolAddress(&out, weight); }},

  {"stream",   [](int n) { if (n && !streams[n])
                             cudaStreamCreateWithFlags(&streams[n], 1);
                           stream = streams[n]; }},
  {"destroy",  [](int n) { cudaStreamDestroy(std::exchange(streams[n], {})); }},
  {"wait",     [](int) { cudaStreamSynchronize(stream); }},
  {"sync",     [](int) { cudaDeviceSynchronize(); }},
  {"device",   [](int n) { cudaSetDevice(n); }},
  {"next-device", [](int) { static std::atomic<int> next;
                            cudaSetDevice(next++); }},
  {"reset",    [](int) { cudaDeviceReset(); }},
  {"context",  [](int) { CUcontext out; DRIVER(cuInit)(0);
                         DRIVER(cuCtxCreate)(&out, nullptr, 0, 0); }},

  {"capture",  [](int mode) { data(); cudaStreamBeginCapture(
                                  stream, cudaStreamCaptureMode(mode)); }},
  {"end",      [](int) { CHECK(cudaStreamEndCapture(stream, &graph));
                         CHECK(cudaGraphInstantiate(&exec, graph, 0)); }},
  {"replay",   [](int) { cudaGraphLaunch(exec, stream); }},
  {"edit",     editNode},

  {"dlopen",   [](int) { EXPECT(library = dlopen(getenv("LIBRARY"), RTLD_NOW)); }},
  {"library",  [](int n) { ((void (*)(int))dlsym(library, "run"))(n); }},
  {"fewer",    [](int n) { static long before; // Calls of CUDA, since the last time.
                           long now = ((long (*)())dlsym(RTLD_DEFAULT, "doubleCallsOfThread"))();
                           EXPECT(now - std::exchange(before, now) < n || !n); }},
  {"dlclose",  [](int) { dlclose(library); }},

  {"sleep",    [](int ms) { usleep(ms * 1000); }},
  {"files-left", useUpFiles},
  {"chdir",    [](int) { EXPECT(chdir("elsewhere") == 0); }},
  {"fork",     forkAndWait},
  {"at-exit",  [](int) { std::atexit([] { launch(count, 9); }); }},
  {"subreaper", [](int) { prctl(PR_SET_CHILD_SUBREAPER, 1);
                          signal(SIGCHLD, [](int) { childSignals = 1; }); }},
  {"ignore-children", [](int) { signal(SIGCHLD, SIG_IGN); }},
  {"no-children", [](int) { EXPECT(!childSignals && wait(nullptr) == -1); }},
};
// clang-format on

void runArgument(std::string text) {
  int times = 1;
  if (std::isdigit(text[0])) {
    times = std::stoi(text);
    text.erase(0, text.find('x') + 1);
  }
  while (times--) {
    std::istringstream steps(text);
    for (std::string step; std::getline(steps, step, '+');) {
      size_t colon = step.find(':');
      commands.at(step.substr(0, colon))(
          colon == step.npos ? 0 : std::stoi(step.substr(colon + 1)));
    }
  }
  if (int code = cudaGetLastError())
    std::fprintf(stderr, "error %d\n", code);
}

void run(char **arguments) {
  for (; *arguments; ++arguments) {
    std::fprintf(stderr, "> %s\n", *arguments);
    // All that follows runs on each of several threads.
    if (int number; std::sscanf(*arguments, "threads:%d", &number) == 1) {
      std::vector<std::thread> threads;
      while (number--)
        threads.emplace_back(run, arguments + 1);
      for (std::thread &thread : threads)
        thread.join();
      return;
    }
    runArgument(*arguments);
  }
}

} // namespace

int main(int, char **argv) {
  run(argv + 1);
  std::fputs("> exit\n", stderr);
}
