// A kernel whose blocks can be merged, for cache.md.

__global__ void clear(int *Out) {
  Out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

int main() {
  int *Out;
  cudaMalloc(&Out, 4096 * 32 * sizeof(int));
  clear<<<4096, 32>>>(Out);
  return cudaDeviceSynchronize();
}
