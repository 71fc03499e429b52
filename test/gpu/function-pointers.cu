// Device function pointers and virtual tables made by one kernel, or read by
// the host, stay callable and comparable in any other kernel of the file.
//
// REQUIRES: gpu
// RUN: %check function-pointers --variants-optional

#include "check.h"
#include <new>

using Op = int (*)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ Op table[2] = {add, multiply};

struct Shape {
  int side;
  __device__ Shape(int side) : side(side) {}
  __device__ virtual int measure(int k) const { return side * k; }
};
struct Square : Shape {
  __device__ Square(int side) : Shape(side) {}
  __device__ int measure(int k) const override { return side * side * k; }
};

__global__ void build(void *memory, bool square, int side) {
  square ? new (memory) Square(side) : new (memory) Shape(side);
}
__global__ void viaTable(int *out, int i) { *out = table[i](6, 7); }
__global__ void viaArgument(int *out, Op op) { *out = op(6, 7); }
__global__ void viaObject(int *out, const Shape *s) { *out = s->measure(2); }
__global__ void isMultiply(int *out, Op op) { *out = op == multiply; }
__global__ void publish(Op *slot) { *slot = multiply; }

int main() {
  int *out = deviceZeros<int>(5);
  void *memory = deviceZeros<char>(sizeof(Square));
  Op *slot = deviceZeros<Op>(1), ops[2];
  CHECK(cudaMemcpyFromSymbol(ops, table, sizeof ops));
  auto verify = [&](int index, Op op, std::vector<int> want) {
    publish<<<1, 1>>>(slot);
    viaTable<<<1, 1>>>(out, index);
    viaArgument<<<1, 1>>>(out + 1, op);
    isMultiply<<<1, 1>>>(out + 2, op);
    viaObject<<<1, 1>>>(out + 3, static_cast<Shape *>(memory));
    viaArgument<<<1, 1>>>(out + 4, valueAt(slot));
    EXPECT_EQ(toHost(out, 5), want);
  };

  build<<<1, 1>>>(memory, true, 5);
  heat([&] { verify(1, ops[1], {42, 42, 1, 50, 42}); });
  verify(0, ops[0], {13, 13, 0, 50, 42});

  // Same arguments as when hot, but another table entry and another class.
  CHECK(cudaMemcpyToSymbol(table, &ops[0], sizeof(Op), sizeof(Op)));
  heat([&] {
    build<<<1, 1>>>(memory, false, 4);
    verify(1, ops[1], {13, 42, 1, 8, 42});
  });
  return pass();
}
