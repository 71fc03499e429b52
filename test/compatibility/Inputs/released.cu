// The source of the released.* files, which the first release built for sm_80.
//
// usage: released GRID_X GRID_Y [SAVED_KERNEL]
//
// Marks each element once, with its own kernel or else with the saved one.

#include <cstdio>
#include <cstdlib>
#include <jitspec/jitspec.h>

__device__ int launches = 40;

__global__ void mark(int *out) {
  out[(blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x] += 1;
}
__global__ void count() { ++launches; }

static int launchSaved(const char *path, unsigned x, unsigned y, int *out) {
  void *arguments[] = {&out};
  jitspec_launch launch = {{x, y, 1}, {32, 1, 1}, arguments, 0, nullptr};
  jitspec_kernel *kernel;
  unsigned grid[3];
  if (jitspec_kernel_open(path, &kernel) ||
      jitspec_kernel_check(kernel, &launch, grid) ||
      jitspec_kernel_launch(kernel, &launch))
    return std::puts(jitspec_last_error()), 1;
  std::printf("grid %u,%u,%u\n", grid[0], grid[1], grid[2]);
  return 0;
}

int main(int argc, char **argv) {
  static int marks[1 << 14];
  unsigned x = std::atoi(argv[1]), y = std::atoi(argv[2]);
  int *out, counted = 0, wrong = 0;
  cudaMalloc(&out, sizeof marks);
  cudaMemcpy(out, marks, sizeof marks, cudaMemcpyHostToDevice);
  if (argc < 4)
    mark<<<dim3(x, y), 32>>>(out);
  else if (launchSaved(argv[3], x, y, out))
    return 1;
  count<<<1, 1>>>();
  cudaMemcpy(marks, out, sizeof marks, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&counted, launches, sizeof counted);
  for (unsigned i = 0; i < 1 << 14; ++i)
    wrong += marks[i] != (i < x * y * 32);
  std::printf("%d wrong, counted %d\n", wrong, counted);
  return cudaGetLastError();
}
