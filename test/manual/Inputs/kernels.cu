// Bodies for the kernels that command.md declares.
#include "prelude.h"

#include "declarations.h"

__global__ void fill(int *Out, int Count, float Factor, bool Twice,
                     int Unused) {
  for (int I = THREAD; I < Count; I += BLOCK_SIZE * GRID_SIZE)
    Out[I] = Twice ? I * Factor * 2 : I * Factor;
}

extern "C" __global__ void count(int *Out) { *Out = Counter += Weights[1]; }

template <class T> __global__ void shaped(T *Out, const T *In, Shape S) {
  for (int I = 0; I < S.Rows; ++I)
    Out[I] = In[I] * S.Scale;
}
template __global__ void shaped(float *, const float *, Shape);
template __global__ void shaped(double *, const double *, Shape);

// Ambiguous if the page's signatures are not these.
auto *Fill = &fill;
auto *Shaped = &shaped<float>;
