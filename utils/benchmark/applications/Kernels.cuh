// The kernels of which the applications are made, and their check. They compute
// with integers, so that the CPU's results are exactly the GPU's.

#ifndef JITSPEC_BENCHMARK_KERNELS_CUH
#define JITSPEC_BENCHMARK_KERNELS_CUH

#include "../Require.cuh"
#include <vector>

constexpr int Threads = 256;

__host__ __device__ inline unsigned initial(int Cell) {
  return Cell * 2654435761U >> 7;
}

struct Mesh {
  int Width, Height, Radius;

  __host__ __device__ int cells() const { return Width * Height; }
  int blocks() const { return (cells() + Threads - 1) / Threads; }

  /// A star stencil with periodic edges.
  template <class Fn> __host__ __device__ unsigned around(int I, Fn At) const {
    int X = I % Width, Y = I / Width;
    unsigned Sum = At(I);
    for (int R = 1; R <= Radius; ++R)
      Sum += R * (At(Y * Width + (X + R) % Width) +
                  At(Y * Width + (X - R + Width) % Width) +
                  At((Y + R) % Height * Width + X) +
                  At((Y - R + Height) % Height * Width + X));
    return Sum;
  }
};

__device__ inline int cell() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fill(unsigned *Out, int Count) {
  if (cell() < Count)
    Out[cell()] = initial(cell());
}

/// Every third is bound by arithmetic that its sizes decide. The others only
/// move memory, as most of an application's kernels do.
template <int Number, class Fn>
__host__ __device__ unsigned stageAt(Mesh M, int I, Fn At) {
  return (Number % 3 ? At(I) * 3 : M.around(I, At)) + Number;
}

template <int Number>
__global__ void stage(unsigned *Out, const unsigned *In, Mesh M) {
  if (cell() < M.cells())
    Out[cell()] = stageAt<Number>(M, cell(), [=](int I) { return In[I]; });
}

/// An array on the GPU that begins with initial().
struct Array {
  unsigned *Data = nullptr;

  explicit Array(int Count) {
    check(cudaMalloc(&Data, Count * sizeof(unsigned)));
    fill<<<(Count + Threads - 1) / Threads, Threads>>>(Data, Count);
    check(cudaDeviceSynchronize());
  }

  /// Compares some of the first \p Count cells with the CPU's.
  template <class Fn> void verify(int Count, Fn Reference) const {
    std::vector<unsigned> Got(Count);
    check(cudaMemcpy(Got.data(), Data, Count * sizeof(unsigned),
                     cudaMemcpyDeviceToHost));
    for (int I = 0; I < Count; I += 1 + Count / 1000)
      require(Got[I] == Reference(I), "the GPU and the CPU disagree");
  }
  template <int Number> void verifyStage(Mesh M) const {
    verify(M.cells(), [&](int I) { return stageAt<Number>(M, I, initial); });
  }
};

#endif
