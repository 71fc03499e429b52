// What the driver provides to device code is shared by all kernels and their
// variants: the heap, printf, assert, textures and surfaces. So are variables
// whose initializers hold addresses.
//
// REQUIRES: gpu
// RUN: %check device-library --variant-of allocate follow sample say insist

#include "check.h"
#include <cassert>

__device__ int *block;
__global__ void allocate(int n) {
  block = static_cast<int *>(malloc(n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    block[i] = i;
}
__global__ void release(int *sum, int n) {
  *sum = 0;
  for (int i = 0; i < n; ++i)
    *sum += block[i];
  free(block);
}

__device__ int cells[4] = {1, 2, 3, 4};
__device__ int *cursor = &cells[1];
__constant__ int *const last = &cells[3];
__device__ const char *word = "abc";
__global__ void follow(int *out, int n) {
  for (int i = 0; i < n; ++i)
    *cursor += *last;
  *out = cells[1] + word[n];
}

__global__ void paint(cudaSurfaceObject_t surface, int scale) {
  surf2Dwrite(float(threadIdx.x * scale), surface, threadIdx.x * 4, 0);
}
__global__ void sample(int *out, cudaTextureObject_t texture, int n) {
  *out = 0;
  for (int i = 0; i < n; ++i)
    *out += tex2D<float>(texture, i, 0);
}

__global__ void say(int n, double x) {
  for (int i = 0; i < n; ++i)
    printf("%s %d %.1f\n", word, i, x);
}

__global__ void insist(const int *value, int n) {
  for (int i = 0; i < n; ++i)
    assert(*value != i);
}

int main() {
  int *out = deviceZeros<int>(1), rounds = 0;
  cudaResourceDesc resource = {cudaResourceTypeArray};
  auto format = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 8, 1,
                        cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  cudaTextureDesc sampling = {};
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

  heat([&] {
    allocate<<<1, 1>>>(5);
    release<<<1, 1>>>(out, 5);
    EXPECT_EQ(valueAt(out), 10);
    follow<<<1, 1>>>(out, 2);
    EXPECT_EQ(valueAt(out), 2 + 8 * ++rounds + 'c');
    paint<<<1, 8>>>(surface, 3);
    sample<<<1, 1>>>(out, texture, 8);
    insist<<<1, 1>>>(out, 4);
    EXPECT_EQ(valueAt(out), 84);
  });
  for (int n : {2, 2, 1}) {
    say<<<1, 1>>>(n, 2.5);
    finish();
  }

  copyTo(out, {3});
  insist<<<1, 1>>>(out, 4);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  // The error is sticky, and the JIT does not hide it.
  follow<<<1, 1>>>(out, 1);
  EXPECT_EQ(cudaGetLastError(), cudaErrorAssert);
  return pass();
}
