__global__ void fill(int *Values, int Value) { Values[threadIdx.x] = Value; }

int launchFill(int **Values, int Count, int Value) {
  if (cudaError_t Error = cudaMalloc(Values, Count * sizeof(int)))
    return Error;
  fill<<<1, Count>>>(*Values, Value);
  return cudaGetLastError();
}
