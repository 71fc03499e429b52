// What the plugins and headers supply for nvcc's language gives nvcc's results.
//
// REQUIRES: gpu, gpu-clusters
// RUN: %check nvcc-language --variant-of each convert count

#include "check.h"

template <class F> __global__ void each(F f) { f(threadIdx.x); }

// Left to itself, the host would name the second kernel for the first.
template <class T> void addThenScale(T *cells, T factor) {
#ifndef __CUDA_ARCH__
  auto onHost = [](int i) { return i; };
  onHost(0);
#endif
  each<<<1, 32>>>([=] __device__(int i) { cells[i] = i + 1; });
  each<<<1, 32>>>([=] __device__(int i) { cells[i] *= factor; });
}

void checkLambdas() {
  int *cells = deviceZeros<int>(32);
  heat([&] { addThenScale(cells, 3); });
  EXPECT_EQ(toHost(cells, 32),
            tabulate<int>(32, [](int i) { return 3 * i + 3; }));
}

struct Converted {
  double real, fromUnsigned;
  float single;
  __int128 back, quotient;
  __host__ __device__ Converted(__int128 value = 0, int divisor = 1)
      : real(value), fromUnsigned((unsigned __int128)value), single(value),
        back(real / 4), quotient(value / divisor + value % divisor) {}
  bool operator==(const Converted &other) const {
    return real == other.real && fromUnsigned == other.fromUnsigned &&
           single == other.single && back == other.back &&
           quotient == other.quotient;
  }
};

__global__ void convert(const __int128 *in, Converted *out, int divisor) {
  out[threadIdx.x] = Converted(in[threadIdx.x], divisor);
}

// Around the points halfway between two doubles, and between two floats.
void checkWideIntegers() {
  auto values = tabulate<__int128>(1008, [](int i) {
    __int128 top = __int128(1) << i / 8;
    __int128 value = top + (top >> (i & 2 ? 53 : 24)) + (i & 1);
    return i & 4 ? -value : value;
  });
  __int128 *in = toDevice(values);
  Converted *out = deviceZeros<Converted>(values.size());
  heat([&] {
    for (int part = 0; part < 4; ++part)
      convert<<<1, 252>>>(in + part * 252, out + part * 252, 7);
  });
  auto got = toHost(out, values.size());
  for (size_t i = 0; i < values.size(); ++i)
    EXPECT(got[i] == Converted(values[i], 7));
}

struct alignas(16) Pair {
  long low, high;
};

struct Counters {
  float4 vector;
  Pair pair, swapped;
  double sum;
  int least, lock, guarded, lanes;
  unsigned bits;
  short small;
};

__global__ void count(Counters *c, int step) {
  int lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  __nv_atomic_sub(&c->sum, 0.5 * step, __NV_ATOMIC_RELAXED,
                  __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_min(&c->least, -lane, __NV_ATOMIC_SEQ_CST,
                  __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_or(&c->bits, 1u << lane, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_store_n(&c->small, short(-3), __NV_ATOMIC_RELEASE,
                      __NV_THREAD_SCOPE_DEVICE);
  atomicAdd(&c->vector, make_float4(1, 2, 3, step));
  atomicExch(&c->swapped, Pair{-1, step});
  for (Pair seen{}, found;; seen = found) {
    found = atomicCAS(&c->pair, seen, Pair{seen.low + 1, seen.high + step});
    if (found.low == seen.low)
      break;
  }

  long lanes = __reduce_add_sync(~0u, -lane);
  if (lane != 0)
    return;
  c->lanes = lanes / 2;
  for (int free = 0; !__nv_atomic_compare_exchange_n(
           &c->lock, &free, 1, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED,
           __NV_THREAD_SCOPE_DEVICE);)
    free = 0;
  c->guarded += step;
  __nv_atomic_store_n(&c->lock, 0, __NV_ATOMIC_RELEASE,
                      __NV_THREAD_SCOPE_DEVICE);
}

void checkAtomics() {
  Counters *counters = deviceZeros<Counters>(1);
  heat([&] {
    CHECK(cudaMemset(counters, 0, sizeof(Counters)));
    count<<<8, 32>>>(counters, 4);
  });
  Counters c = valueAt(counters);
  EXPECT(c.sum == -512 && c.least == -31 && c.bits == ~0u && c.small == -3);
  EXPECT(c.vector.x == 256 && c.vector.z == 768 && c.vector.w == 1024);
  EXPECT(c.swapped.low == -1 && c.swapped.high == 4);
  EXPECT(c.pair.low == 256 && c.pair.high == 1024);
  EXPECT(c.lanes == -248 && c.guarded == 32);
}

__global__ void stopAfter(cudaGraphConditionalHandle loop, int *rounds,
                          int limit) {
  cudaGraphSetConditional(loop, ++*rounds < limit);
}

void checkConditionalGraph() {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  CHECK(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;

  // The kernel runs before the loop, and as its body.
  int *rounds = deviceZeros<int>(1);
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  auto addKernel = [&](cudaGraph_t to) {
    CHECK(cudaStreamBeginCaptureToGraph(stream, to, nullptr, nullptr, 0,
                                        cudaStreamCaptureModeGlobal));
    stopAfter<<<1, 1, 0, stream>>>(loop.conditional.handle, rounds, 9);
    CHECK(cudaStreamEndCapture(stream, &to));
  };
  addKernel(graph);
  cudaGraphNode_t first, second;
  size_t nodes = 1;
  CHECK(cudaGraphGetNodes(graph, &first, &nodes));
  CHECK(cudaGraphAddNode(&second, graph, &first, nullptr, 1, &loop));
  addKernel(loop.conditional.phGraph_out[0]);

  cudaGraphExec_t executable;
  CHECK(cudaGraphInstantiate(&executable, graph));
  heat([&] {
    CHECK(cudaMemsetAsync(rounds, 0, sizeof(int), stream));
    CHECK(cudaGraphLaunch(executable, stream));
  });
  EXPECT_EQ(valueAt(rounds), 9);
}

int main() {
  checkLambdas();
  checkWideIntegers();
  checkAtomics();
  checkConditionalGraph();
  return pass();
}
