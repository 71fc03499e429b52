// What nvcc accepts and stock clang does not gives nvcc's results.
//
// REQUIRES: gpu
// RUN: %check written-for-nvcc --variant-of exchange

#include "check.h"
#include <cuda/barrier>

constexpr int Threads = 64;

template <cuda::thread_scope Scope> __device__ int fromNeighbour(int value) {
  __shared__ cuda::barrier<Scope> barrier;
  __shared__ int cells[Threads];
  if (threadIdx.x == 0)
    init(&barrier, Threads);
  __syncthreads();
  cells[threadIdx.x] = value;
  barrier.arrive_and_wait();
  return __isShared(&barrier) ? cells[threadIdx.x ^ 32] : -1;
}

__global__ void exchange(int *out, int scale) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  extern __shared__ int dynamic[];
  if (threadIdx.x == 0)
    init(&barrier, Threads);
  __syncthreads();
  int id = blockIdx.x * Threads + threadIdx.x;
  dynamic[threadIdx.x] = fromNeighbour<cuda::thread_scope_block>(id * scale);
  barrier.arrive_and_wait();
  out[id] = dynamic[threadIdx.x ^ 1];
}

template <class T> __global__ void copyWithHints(T *cells) {
  __stcg(cells + 1, __ldca(cells));
  __stcs(cells + 2, __ldcg(cells + 1));
  __stwb(cells + 3, __ldcs(cells + 2));
  __stwt(cells + 4, __ldlu(cells + 3));
  __stcs(cells + 5, __ldcv(cells + 4));
}

template <class T> void checkHints() {
  auto bytes = tabulate<unsigned char>(
      7 * sizeof(T), [](size_t i) { return i < sizeof(T) ? 0x80 + i : 0; });
  unsigned char *cells = toDevice(bytes);
  copyWithHints<<<1, 1>>>(reinterpret_cast<T *>(cells));
  for (size_t i = sizeof(T); i < 6 * sizeof(T); ++i)
    bytes[i] = bytes[i % sizeof(T)];
  EXPECT_EQ(toHost(cells, bytes.size()), bytes);
}

struct Shape {
  __device__ virtual int sides() const = 0;
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};
__device__ __noinline__ int sidesOf(const Shape &shape) {
  return shape.sides();
}
__global__ void countSides(int *out) { *out = sidesOf(Square()); }

int main() {
  EXPECT_EQ(min(3, -4), -4);
  EXPECT_EQ(max(-1, 2u), ~0u);
  EXPECT_EQ(min(size_t(1) << 40, size_t(1) << 41), size_t(1) << 40);
  EXPECT_EQ(max(NAN, 1.5), 1.5);
  EXPECT(isfinite(1.0f) && !isfinite(INFINITY));

  int *out = deviceZeros<int>(8 * Threads);
  heat([&] { exchange<<<8, Threads, Threads * sizeof(int)>>>(out, 3); });
  EXPECT_EQ(toHost(out, 8 * Threads),
            tabulate<int>(8 * Threads, [](int i) { return (i ^ 33) * 3; }));

  checkHints<signed char>();
  checkHints<short>();
  checkHints<float>();
  checkHints<long>();
  checkHints<uchar4>();
  checkHints<float4>();
  checkHints<double2>();

  countSides<<<1, 1>>>(out);
  EXPECT_EQ(valueAt(out), 4);
  return pass();
}
