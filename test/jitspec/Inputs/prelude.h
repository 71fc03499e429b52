// As much of CUDA's headers as these tests need; the real ones take seconds.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK_SIZE __nvvm_read_ptx_sreg_ntid_x()
#define GRID_SIZE __nvvm_read_ptx_sreg_nctaid_x()

struct dim3 {
  unsigned x, y, z;
};
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **,
                                unsigned long, void *);
