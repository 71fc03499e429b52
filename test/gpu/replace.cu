// A marked function takes new bodies, and run-time functions go to kernels as
// pointers. The old body never runs in silence.
//
// REQUIRES: gpu
// RUN: for build in native older; do for policy in mismatch adaptive always; do \
// RUN:   JITSPEC_POLICY=$policy timeout 120 %programs/$build/replace bodies pointers refusals \
// RUN:     2>%t.log | grep PASS || { cat %t.log; exit 1; }; \
// RUN:   grep "warning: cannot launch keep.*stores it" %t.log || exit; \
// RUN: done; done
//
// A second run compiles nothing.
// RUN: JITSPEC_POLICY=mismatch JITSPEC_NO_COMPILE=1 timeout 60 %programs/native/replace bodies pointers | grep PASS
//
// RUN: for build in native older; do \
// RUN:   HEADERS=%S/Inputs/replace timeout 60 %programs/$build/replace sharing | grep PASS || exit; \
// RUN:   timeout 60 %programs/$build/replace attributes | grep PASS || exit; \
// RUN: done
// RUN: JITSPEC_POLICY=off timeout 60 %programs/native/replace off | grep PASS
// RUN: timeout 120 %programs/native/replace many | grep PASS

#include "check.h"
#include "replace/shared.h"
#include "replace/tables.h"
#include <atomic>
#include <fstream>
#include <thread>

#define MUST(...)                                                              \
  do {                                                                         \
    if (jitspec::Status status_ = (__VA_ARGS__); !status_)                     \
      fail(__FILE__, __LINE__, #__VA_ARGS__, status_.message());               \
  } while (0)

using Op = int (*)(int);
struct Job {
  int x;
  Op op;
};

__device__ int bias = 1000;
JITSPEC_REPLACEABLE __device__ int twin(int x, int) { return x; }
JITSPEC_REPLACEABLE __device__ int twin(float x) { return x; }
__device__ int negate(int x) { return -x; }
__device__ Op ownFunction = negate;

__global__ void apply(int *out, int x) { *out = force(x, 2); }
__global__ void applyTwins(int *out) { *out = twin(5, 0) + twin(0.f) + bias; }
__global__ void call(int *out, Op op) { *out = op(7); }
__global__ void callMember(int *out, Job job) { *out = job.op(job.x); }
__global__ void keep(Op *slot, Op op) { *slot = op; }
__global__ void hold(volatile int *gate) {
  while (!*gate)
    ;
}

int *out;
int run(int x) {
  apply<<<1, 1>>>(out, x);
  return valueAt(out);
}

jitspec::DeviceCode forceOf(const std::string &value,
                            const std::string &before = "") {
  return jitspec::source(
      before + "__device__ int force(int x, int k) { return " + value + "; }");
}

/// A function of `parameters` ints that adds `amount` to the first.
jitspec::DeviceCode adder(int amount, int parameters,
                          const char *target = "sm_75") {
  return jitspec::ptx(
      std::string(".version 8.8\n.target ") + target +
      "\n.address_size 64\n.visible .func (.param .b32 r) add(.param .b32 x" +
      (parameters == 2 ? ", .param .b32 k" : "") +
      ") {\n.reg .b32 %v;\nld.param.b32 %v, [x];\nadd.s32 %v, %v, " +
      std::to_string(amount) + ";\nst.param.b32 [r], %v;\nret;\n}\n");
}

void sharing() {
  int factor = 100, values[4] = {5, 6, 7, 8};
  CHECK(cudaMemcpyToSymbol(scale, &factor, sizeof factor));
  CHECK(cudaMemcpyToSymbol(weights, values, sizeof values));
  MUST(jitspec::replace(
      "twin(int, int)",
      jitspec::source("#include <tables.h>\n"
                      "__device__ int twin(float);\n"
                      "__device__ int body(int x, int) {\n"
                      "  return weights[x & 3] * scale + twin(1.f);\n}",
                      {std::string("-I") + std::getenv("HEADERS")})));
  MUST(jitspec::replace(
      "twin(float)",
      jitspec::source("__device__ int body(float x) { return x + 20; }")));
  applyTwins<<<1, 1>>>(out);
  EXPECT_EQ(valueAt(out), 600 + 21 + 20 + 1000);
}

void attributes() {
  constexpr int Bytes = 60 << 10;
  auto check = [](int limit) {
    cudaFuncAttributes read;
    int blocks = 0;
    CHECK(cudaFuncGetAttributes(&read, apply));
    EXPECT_EQ(read.maxDynamicSharedSizeBytes, limit);
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, apply, 32,
                                                        limit));
    EXPECT(blocks > 0);
    apply<<<1, 1, limit>>>(out, 3);
    CHECK(cudaGetLastError());
    EXPECT_EQ(valueAt(out), 6);
    apply<<<1, 1, limit + 16>>>(out, 3);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  };
  constexpr auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  CHECK(cudaFuncSetAttribute(apply, limit, Bytes));
  MUST(jitspec::replace("force", forceOf("x * k")));
  check(Bytes);
  cudaKernel_t handle;
  CHECK(cudaGetKernel(&handle, apply));
  CHECK(cudaKernelSetAttributeForDevice(handle, limit, Bytes - 1024, 0));
  check(Bytes - 1024);
  CHECK(cudaFuncSetAttribute(apply, limit, Bytes + 1024));
  check(Bytes + 1024);
}

void bodies() {
  EXPECT_EQ(run(3), 3);
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  auto capture = [&] {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    apply<<<1, 1, 0, stream>>>(out, 3);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&exec, graph, 0));
    return exec;
  };
  auto replay = [&](cudaGraphExec_t exec) {
    CHECK(cudaGraphLaunch(exec, stream));
    return valueAt(out);
  };
  cudaGraphExec_t withDefault = capture();

  MUST(jitspec::replace("force", forceOf("x * k * 10")));
  cudaGraphExec_t withProduct = capture();
  for (int i = 0; i < 3; ++i)
    EXPECT_EQ(run(3), 60);
  EXPECT_EQ(forceElsewhere(4), 80);
  EXPECT_EQ(forceInLibrary(5), 100);
  applyTwins<<<1, 1>>>(out); // Its body was the same as that of force.
  EXPECT_EQ(valueAt(out), 1005);

  // A launch that is queued keeps its body.
  int *gate;
  CHECK(cudaMallocHost(&gate, sizeof *gate));
  *gate = 0;
  hold<<<1, 1>>>(gate);
  apply<<<1, 1>>>(out, 1);
  MUST(jitspec::replace("force", adder(7, 2)));
  *gate = 1;
  EXPECT_EQ(valueAt(out), 20);
  EXPECT_EQ(run(3), 10);

  auto ahead = jitspec::Replacement::start(
      "twin(int, int)",
      jitspec::source("extern __device__ int bias;\n"
                      "__device__ int jitspec_default(int, int);\n"
                      "__device__ int twin(int x, int k) {\n"
                      "  return jitspec_default(x, k) + ++bias * SCALE + "
                      "(int)cbrtf(x * 200.2f);\n}",
                      {"-DSCALE=2"}));
  MUST(ahead);
  MUST(ahead->wait());
  EXPECT(ahead->isReady());
  applyTwins<<<1, 1>>>(out);
  EXPECT_EQ(valueAt(out), 1005);
  MUST(ahead->apply());
  applyTwins<<<1, 1>>>(out);
  EXPECT_EQ(valueAt(out), 5 + 2002 + 10 + 1001);
  int now;
  CHECK(cudaMemcpyFromSymbol(&now, bias, sizeof now));
  EXPECT_EQ(now, 1001);
  EXPECT_EQ(run(3), 10);

  MUST(jitspec::restore("twin(int, int)"));
  MUST(jitspec::restore("force"));
  EXPECT_EQ(run(3), 3);
  EXPECT_EQ(forceInLibrary(5), 5);
  EXPECT_EQ(replay(withDefault), 3);
  EXPECT_EQ(replay(withProduct), 60);
}

void pointers() {
  auto square = jitspec::Function<int(int)>::create(
      jitspec::source("__device__ int square(int x) { return x * x; }"));
  auto plusTwo = jitspec::Function<int(int)>::create(adder(2, 1));
  MUST(square);
  MUST(plusTwo);
  Op own;
  CHECK(cudaMemcpyFromSymbol(&own, ownFunction, sizeof own));
  heat([&] {
    for (auto [op, want] :
         {std::pair{square->get(), 49}, {plusTwo->get(), 9}, {own, -7}}) {
      call<<<1, 1>>>(out, op);
      EXPECT_EQ(valueAt(out), want);
      callMember<<<1, 1>>>(out, {7, op});
      EXPECT_EQ(valueAt(out), want);
    }
  });
}

void refused(const jitspec::Status &status, const char *text) {
  if (status || status.message().find(text) == std::string::npos)
    fail(__FILE__, __LINE__, text, "is not in: " + status.message());
  EXPECT_EQ(run(3), 10);
}

void refusals() {
  MUST(jitspec::replace("force", adder(7, 2)));
  refused(jitspec::replace("farce", forceOf("x")), "force(int, int)");
  refused(jitspec::replace("twin", forceOf("x")), "twin(float)");
  refused(jitspec::replace("force", forceOf("x +", "\n\n")), "3");
  refused(jitspec::replace(
              "force", jitspec::source(
                           "__device__ double force(double x) { return x; }")),
          "force");
  refused(jitspec::replace("force",
                           forceOf("absent(x)", "__device__ int absent(int);")),
          "absent");
  refused(jitspec::replace("force", adder(1, 2, "sm_121")), "sm_121");
  refused(jitspec::replace("force", jitspec::bitcode("BC\xc0\xde damaged")),
          "bitcode");

  Op stale;
  {
    auto plusTwo = jitspec::Function<int(int)>::create(adder(2, 1));
    stale = plusTwo->get();
    keep<<<1, 1>>>(deviceZeros<Op>(1), stale);
    EXPECT(cudaGetLastError() != cudaSuccess);
  }
  call<<<1, 1>>>(out, stale);
  EXPECT(cudaGetLastError() != cudaSuccess);
  MUST(jitspec::restore("force"));
}

void many() {
  constexpr int Replacements = 1000, Bodies = 5;
  std::atomic<int> inForce = 0, begun = 0;
  auto launcher = [&] {
    int *mine;
    cudaStream_t stream;
    CHECK(cudaMallocHost(&mine, sizeof *mine));
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (int oldest; (oldest = inForce) < Replacements;) {
      apply<<<1, 1, 0, stream>>>(mine, 0);
      int newest = begun;
      CHECK(cudaGetLastError());
      CHECK(cudaStreamSynchronize(stream));
      while (oldest < newest && oldest % Bodies != *mine)
        ++oldest;
      EXPECT_EQ(*mine, oldest % Bodies);
    }
  };
  auto megabytes = [] {
    size_t pages, resident, free, total;
    std::ifstream("/proc/self/statm") >> pages >> resident;
    CHECK(cudaMemGetInfo(&free, &total));
    return std::pair(resident / 256., (total - free) / 1048576.);
  };
  std::thread threads[] = {std::thread(launcher), std::thread(launcher),
                           std::thread(launcher)};
  std::pair<double, double> early;
  for (int i = 1; i <= Replacements; ++i) {
    begun = i;
    MUST(jitspec::replace("force", adder(i % Bodies, 2)));
    inForce = i;
    EXPECT_EQ(run(10), 10 + i % Bodies);
    if (i == 100)
      early = megabytes();
  }
  auto late = megabytes();
  for (std::thread &thread : threads)
    thread.join();
  std::fprintf(
      stderr,
      "the last 900 took %.1f MB on the host and %.1f MB on the device\n",
      late.first - early.first, late.second - early.second);
  // Other tests share the device, so only the host's figure can be checked.
  EXPECT(late.first - early.first < 8);
}

int main(int argc, char **argv) {
  out = deviceZeros<int>(1);
  for (std::string part : std::vector<std::string>(argv + 1, argv + argc)) {
    if (part == "off")
      EXPECT_EQ(jitspec::replace("force", forceOf("x")).code(),
                JITSPEC_ERROR_UNSUPPORTED);
    else
      (part == "bodies"       ? bodies
       : part == "pointers"   ? pointers
       : part == "sharing"    ? sharing
       : part == "attributes" ? attributes
       : part == "many"       ? many
                              : refusals)();
  }
  return pass();
}
