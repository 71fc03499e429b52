// Each atomic has its order and scope, and stays if its result is not used.
//
// RUN: %jitspec-cxx --offload-arch=sm_90 -O2 -Wall -Werror --cuda-device-only \
// RUN:   -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptxas -arch sm_90 %t.ptx -o /dev/null
// RUN: %if nvcc %{ nvcc -arch=sm_90 -c %s -o %t.o %}

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

// CHECK-LABEL: .entry {{.*}}ordered
__global__ void ordered(int *P, int V) {
  // CHECK: atom.relaxed.cta.add.u32
  __nv_atomic_add(P, V, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  // CHECK-NOT: fence
  // CHECK:     ld.acquire.cluster.b32
  V = __nv_atomic_load_n(P, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER);
  // CHECK: fence.acq_rel.gpu
  // CHECK: st.relaxed.gpu.b32
  __nv_atomic_store_n(P, V, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  // CHECK: fence.sc.sys
  // CHECK: atom.acquire.sys.min.s32
  __nv_atomic_fetch_min(P, V, __NV_ATOMIC_SEQ_CST);
  // CHECK: fence.acq_rel.gpu
  // CHECK: atom.acquire.gpu.cas.b32
  __nv_atomic_compare_exchange_n(P, &V, 0, false, __NV_ATOMIC_ACQ_REL,
                                 __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  // CHECK: fence.sc.cta
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
}

// CHECK-LABEL: .entry {{.*}}wide
__global__ void wide(float2 *Two, float4 *Four) {
  // CHECK: atom.gpu.add.v2.f32
  atomicAdd(Two, Two[1]);
  // CHECK: atom.sys.add.v4.f32
  atomicAdd_system(Four, Four[1]);
  // CHECK: atom.relaxed.cta.exch.b128
  atomicExch_block(Four, Four[2]);
  // CHECK: atom.relaxed.gpu.cas.b128
  atomicCAS(Four, Four[3], Four[4]);
}

// CHECK-LABEL: .entry {{.*}}scoped
__global__ void scoped(unsigned *P, unsigned long long *Q) {
  // CHECK: atom.relaxed.cta.min.u32
  atomicMin_block(P, 1);
  // CHECK: atom.relaxed.sys.max.u64
  atomicMax_system(Q, 1);
}

template <class T> __device__ void move(T *P) {
  __nv_atomic_load(P, P + 1, RELAXED);
  __nv_atomic_store(P, P + 2, RELAXED);
  if constexpr (sizeof(T) >= 2)
    __nv_atomic_compare_exchange(P, P + 3, P + 4, false, __NV_ATOMIC_RELAXED,
                                 RELAXED);
  if constexpr (sizeof(T) >= 4)
    __nv_atomic_exchange(P, P + 5, P + 6, RELAXED);
}

template <class T> __device__ void sum(T *P) {
  P[1] = __nv_atomic_fetch_add(P, 1, RELAXED);
  P[2] = __nv_atomic_fetch_sub(P, 1, RELAXED);
}

template <class T> __device__ void combine(T *P) {
  __nv_atomic_and(P, 1, RELAXED), __nv_atomic_or(P, 1, RELAXED);
  __nv_atomic_xor(P, 1, RELAXED), __nv_atomic_max(P, 1, RELAXED);
  P[1] = __nv_atomic_exchange_n(P, 1, RELAXED);
}

// CHECK-LABEL: .entry {{.*}}everyType
// CHECK-DAG:   atom.relaxed.gpu.add.f64
// CHECK-DAG:   atom.relaxed.gpu.max.s64
// CHECK-DAG:   atom.relaxed.gpu.max.u32
__global__ void everyType(char *P) {
  move(P), move((short *)P), move((float *)P), move((void **)P);
  move((int2 *)P), move((float4 *)P), move((__int128 *)P);
  sum((int *)P), sum((unsigned long long *)P), sum((float *)P);
  sum((double *)P);
  combine((unsigned *)P), combine((long long *)P);
}
