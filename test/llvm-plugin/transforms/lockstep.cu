// Blocks in lockstep share a loop, and what they all load or keep in shared memory.

// DEFINE: %{jam} = %device-ir %s | %opt -S -jitspec-recipe=merge2+jam2 \
// DEFINE:   -jitspec-facts='{"block":{"x":32,"y":1,"z":1},"grid":{"x":4,"y":8,"z":1}}' \
// DEFINE:   '-passes=jitspec-isolate,jitspec-apply-facts,default<O2>,jitspec-merge-blocks,default<O2>'

// RUN: %{jam} -jitspec-kernel=product | FileCheck %s --check-prefix=PRODUCT
// PRODUCT: phi i32
// PRODUCT-COUNT-3: load i32
// PRODUCT-NOT: load
// PRODUCT: br i1
KERNEL product(int *Out, const int *A, const int *B, int N) {
  int Column = blockIdx.x * 32 + threadIdx.x, Sum = 0;
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    Sum += A[blockIdx.y * N + I] * B[I * 128 + Column];
  Out[blockIdx.y * 128 + Column] = Sum;
}

// RUN: %{jam} -jitspec-kernel=tiles | FileCheck %s --check-prefix=TILES
// TILES-NOT: @__jitspec_shared{{.*}} = {{.*}}[32 x i32]
// TILES: @__jitspec_shared = {{.*}}[32 x i64]
// TILES-NOT: @__jitspec_shared{{.*}} =
KERNEL tiles(long *Out, const long *A, const int *B) {
  __shared__ long Row[32];
  __shared__ int Column[32];
  Row[threadIdx.x] = A[blockIdx.y * 32 + threadIdx.x];
  Column[threadIdx.x] = B[blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  Out[blockIdx.y * 128 + blockIdx.x * 32 + threadIdx.x] =
      Row[31 - threadIdx.x] * Column[threadIdx.x ^ 1];
}

// Each block's atomic counts, although all are the same.
// RUN: %{jam} -jitspec-kernel=count | FileCheck %s --check-prefix=COUNT
// COUNT: atomicrmw add
// COUNT-NEXT: atomicrmw add
KERNEL count(int *Total) { __atomic_fetch_add(Total, 1, __ATOMIC_RELAXED); }

// Dynamic shared memory cannot be had twice, so these run one after the other.
// RUN: %{jam} -jitspec-kernel=dynamic | FileCheck %s --check-prefix=DYNAMIC \
// RUN:   --implicit-check-not=__jitspec_shared
// DYNAMIC: store i32
// DYNAMIC-NOT: store
// DYNAMIC: barrier
KERNEL dynamic(int *Out) {
  extern __shared__ int Row[];
  Row[threadIdx.x] = Out[blockIdx.y * 128 + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  Out[blockIdx.y * 128 + blockIdx.x * 32 + threadIdx.x] = Row[31 - threadIdx.x];
}
