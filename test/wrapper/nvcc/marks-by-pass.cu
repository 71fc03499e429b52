// A function's marks may depend on __CUDA_ARCH__.
//
// RUN: %jitspec-cxx -Wall -Werror %s -o %t
// RUN: %t
// RUN: %if nvcc %{ nvcc -c %s -o %t.o %}

#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#define DEVICE __device__
#else
#define BOTH
#define DEVICE
#endif

BOTH int both() { return 1; }
DEVICE int device();
DEVICE int device() { return 1; }
template <class T> DEVICE T generic(T X) { return X; }

#if defined OTHER_GPU || (defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 500)
__device__ int twin() { return 100; }
#else
int twin() { return 1; }
#endif

struct Number {
  BOTH Number(int Value) : Value(Value) {}
  DEVICE Number operator+(Number Other) const;
  int Value;
};
DEVICE Number Number::operator+(Number Other) const {
  return Value + Other.Value;
}

struct Shape {
  BOTH virtual int sides() const { return 0; }
};
#ifndef __CUDA_ARCH__
struct HostShape : Shape {
  int sides() const override { return 1; }
};
#else
using HostShape = Shape;
#endif

int onHost() { return 1; }
__device__ int withHostBranch() {
#ifdef __CUDA_ARCH__
  return 0;
#else
  return onHost();
#endif
}

#define SUM(S)                                                                 \
  both() + device() + generic(1) + twin() + (Number(1) + 1).Value + (S).sides()

__global__ void use(int *Out, Shape *S) { *Out = SUM(*S) + withHostBranch(); }

int main() {
  HostShape Derived;
  return SUM(static_cast<Shape &>(Derived)) != 7;
}
