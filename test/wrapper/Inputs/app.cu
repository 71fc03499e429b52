static __device__ float Bias;

__global__ void axpy(float *Y, float A, int N) {
  for (int I = 0; I < N; ++I)
    Y[I] = A * Y[I] + Bias++;
}

int main() { axpy<<<1, 1>>>(nullptr, 2, 0); }
