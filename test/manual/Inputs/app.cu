// The reader's app.cu. specialization.md shows remarks about lines 3 and 9.

__global__ void fill(int *Out, int Count) {
  for (int I = 0; I < Count; ++I)
    Out[I] = I;
}

// Never launched.
__global__ void call(void (*Function)()) { Function(); }

int main() {
  int *Out;
  cudaMalloc(&Out, 64 * sizeof(int));
  for (int I = 0; I < 20; ++I)
    fill<<<1, 32>>>(Out, 64);
  if (cudaError_t Error = cudaGetLastError())
    return Error;
  return cudaDeviceSynchronize();
}
