__device__ int factor(int Index);

__global__ void scale(int *Values, int Count) {
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Values[I] *= factor(I);
}

int launchScale(int *Values, int Count, int &Last) {
  scale<<<1, 32>>>(Values, Count);
  if (cudaError_t Error = cudaGetLastError())
    return Error;
  return cudaMemcpy(&Last, Values + Count - 1, sizeof Last,
                    cudaMemcpyDeviceToHost);
}
