// A loop that clears one bit at a time to count them is one instruction.

// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='Loop Header'
// RUN: %if nvcc %{ nvcc -ptx -D'KERNEL=extern "C" __global__ void' %s -o - \
// RUN:   | FileCheck %s --check-prefix=NVCC %}
// NVCC: popc.b32
// NVCC: popc.b64

template <class Word> __device__ int count(Word Bits) {
  int Count = 0;
  for (; Bits; ++Count)
    Bits &= Bits - 1;
  return Count;
}

// CHECK-LABEL: .entry narrow(
// CHECK: popc.b32
KERNEL narrow(unsigned *Data) { *Data = count(*Data); }

// CHECK-LABEL: .entry wide(
// CHECK: popc.b64
KERNEL wide(unsigned long *Data) { *Data = count(*Data); }
