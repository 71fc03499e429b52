// Matrix accesses, and atomics with a scope, name the memory that they are known
// to reach. The others stay generic, and keep their scope.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o %t.ptx
// RUN: FileCheck %s --check-prefixes=CHECK,ATOMIC < %t.ptx
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -fcuda-short-ptr -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=matrices --arch=sm_90 --block=32,1,1 \
// RUN:   --recipe=early --emit=ptx -o - | FileCheck %s

#include <mma.h>
using namespace nvcuda::wmma;

// CHECK-LABEL: .entry matrices(
extern "C" __global__ void matrices(half *Data, float **Results, int N) {
  __shared__ half Tile[1024];
  Tile[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> A;
  fragment<matrix_b, 16, 16, 16, half, col_major> B;
  fragment<accumulator, 16, 16, 16, float> C;
  fill_fragment(C, 0);
  // CHECK: cvta.to.global.u64 [[Global:%rd[0-9]+]],
  // CHECK-DAG: wmma.load.a{{.*}}.shared.f16
  load_matrix_sync(A, Tile + N, 16);
  // CHECK-DAG: wmma.load.b{{.*}}.global.f16 {{.*}}[[[Global]]]
  load_matrix_sync(B, Data, 16);
  mma_sync(C, A, B, C);
  // CHECK-DAG: wmma.load.a{{.*}}k16.f16
  load_matrix_sync(A, N ? Tile : Data, 32);
  mma_sync(C, A, B, C);
  // CHECK-DAG: wmma.store.d{{.*}}k16.f32
  store_matrix_sync(*Results, C, 16, mem_row_major);
}

// ATOMIC-LABEL: .entry atomics(
extern "C" __global__ void atomics(int *Data, int N) {
  __shared__ int Counts[64];
  __shared__ unsigned Wrapping[64];
  __shared__ float Sums[64];
  // ATOMIC: atom.shared.add.f32
  atomicAdd_block(Sums + N, 1.f);
  // ATOMIC: atom.shared.add.u32
  atomicAdd_system(Counts + N, 2);
  // ATOMIC: atom.shared.and.b32
  atomicAnd_block(Counts + N, 3);
  // ATOMIC: atom.shared.or.b32
  atomicOr_block(Counts + N, 4);
  // ATOMIC: atom.shared.xor.b32
  atomicXor_block(Counts + N, 5);
  // ATOMIC: atom.shared.min.s32
  atomicMin_block(Counts + N, 6);
  // ATOMIC: atom.shared.max.s32
  atomicMax_block(Counts + N, 7);
  // ATOMIC: atom.shared.exch.b32
  atomicExch_block(Counts + N, 8);
  // ATOMIC: atom.shared.inc.u32
  atomicInc_block(Wrapping + N, 9);
  // ATOMIC: atom.shared.dec.u32
  atomicDec_block(Wrapping + N, 10);
  // ATOMIC: atom.sys.add
  atomicAdd_system(Data, 11);
  // ATOMIC: atom.sys.add
  atomicAdd_system(N ? Data : Counts, 12);
}
