// A variant that assumes the contents of memory sees every change of them,
// whoever makes it: a copy, another kernel, a graph, or the kernel itself.
//
// REQUIRES: gpu
// RUN: %check memory-facts --racy --variant-of 'walk.*arg1\[0\]=5' 'polynomial.*constant='

#include "check.h"
#include <cstring>

constexpr int Threads = 96;

struct Sizes {
  int steps, modulus;
  bool negate;
};

__host__ __device__ int walked(int i, const Sizes &s) {
  for (int k = 0; k < s.steps; ++k)
    i = (i * 7 + k) % s.modulus;
  return s.negate ? -i : i;
}

__global__ void walk(int *out, const Sizes *sizes, int n) {
  if (int i = threadIdx.x; i < n)
    out[i] = walked(i, *sizes);
}

__global__ void setSteps(Sizes *sizes, int steps) { sizes->steps = steps; }

__global__ void countDown(int *out, const Sizes *sizes) {
  for (int k = 0; k < sizes->steps; ++k)
    out[0] -= 1;
}

void behindPointer() {
  Sizes host{5, 1000, false}, *sizes = toDevice(std::vector{host});
  int *out = deviceZeros<int>(Threads);
  auto verify = [&] {
    walk<<<1, Threads>>>(out, sizes, Threads);
    EXPECT_EQ(toHost(out, Threads),
              tabulate<int>(Threads, [&](int i) { return walked(i, host); }));
  };
  heat(verify);
  for (int steps : {6, 5, 0}) {
    setSteps<<<1, 1>>>(sizes, host.steps = steps);
    verify();
  }
  copyTo(sizes, {host = {5, 1000, true}});
  verify();
  // No thread reads the struct, so it need not exist.
  heat([&] { walk<<<1, Threads>>>(out, sizes, 0); });
  walk<<<1, Threads>>>(out, (Sizes *)4096, 0);
  finish();

  copyTo(sizes, {{8}});
  heat([&] { countDown<<<1, 1>>>(out, sizes); });
  countDown<<<1, 1>>>(&sizes->steps, sizes);
  EXPECT_EQ(valueAt(&sizes->steps), 4);
}

// As libraries launch a large functor.
struct Functor {
  unsigned *out;
  int degree;
  unsigned coefficients[80];
};
__constant__ unsigned long long buffer[2048];

__host__ __device__ unsigned evaluate(const Functor &f, unsigned x) {
  unsigned sum = f.coefficients[x % 64];
  for (int k = 0; k < f.degree; ++k)
    sum = sum * x + f.coefficients[k];
  return sum;
}

__global__ void polynomial() {
  const auto &f = *(const Functor *)buffer;
  f.out[blockIdx.x * blockDim.x + threadIdx.x] = evaluate(f, threadIdx.x);
}

void inConstant(int threads) {
  Functor *f;
  CHECK(cudaMallocHost(&f, sizeof *f));
  *f = {deviceZeros<unsigned>(4 * threads), 70, {3, 1, 4, 1, 5}};
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  auto launch = [&] {
    CHECK(cudaMemcpyToSymbolAsync(buffer, f, sizeof *f, 0,
                                  cudaMemcpyHostToDevice, stream));
    polynomial<<<4, threads, 0, stream>>>();
  };
  auto changeAll = [&](auto run) {
    heat(run);
    Functor before = *f;
    for (int word = -2; word < 80; ++word) {
      *f = before;
      if (word == -1)
        f->degree = 71;
      else if (word >= 0)
        f->coefficients[word] += 9;
      run();
      EXPECT_EQ(toHost(f->out, 4 * threads),
                tabulate<unsigned>(4 * threads, [&](int i) {
                  return evaluate(*f, i % threads);
                }));
    }
    *f = before;
  };
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  launch();
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch();
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  changeAll([&] { CHECK(cudaGraphLaunch(exec, stream)); });
  changeAll(launch);
}

int main() {
  behindPointer();
  inConstant(64);
  inConstant(45);
  return pass();
}
