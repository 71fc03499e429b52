static __device__ int calls;

static __global__ void inLibrary(int n) {
  for (int i = 0; i < n; ++i)
    atomicAdd(&calls, 1);
}

extern "C" void run(int n) { inLibrary<<<1, 1>>>(n); }
