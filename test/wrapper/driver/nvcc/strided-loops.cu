// A loop with a long step is unrolled at least as far as nvcc unrolls it.
//
// REQUIRES: nvcc
// RUN: copies() { $1 -ptx %s -o - | grep -c ld.global; }
// RUN: test "$(copies jitspec-cuda)" -ge "$(copies nvcc)"

__global__ void sumColumns(int *Table, int Rows) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x, Sum = 0;
  for (int I = Column; I < Rows * 512; I += 512)
    Sum += Table[I];
  Table[Column] = Sum;
}
