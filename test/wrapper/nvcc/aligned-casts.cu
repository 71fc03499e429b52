// A cast to a wider type gives one wide access, as with nvcc, wherever it stands.
//
// RUN: jitspec-cuda -std=c++17 -arch=sm_90 -ptx %s -o - | FileCheck %s \
// RUN:   --check-prefixes=CHECK,ALIGNED --implicit-check-not='{{(ld|st)\.(shared|global).*8[[:space:]]}}'
// RUN: %if nvcc %{ nvcc -std=c++17 -arch=sm_90 -ptx %s -o - | FileCheck %s %}
//
// With the flag, a misaligned cast works as it does with stock clang.
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o - \
// RUN:   | FileCheck %s --check-prefix=STOCK
// STOCK: ld.shared.b8

// The arrays are aligned for those accesses, which is luck with nvcc.
// ALIGNED-DAG: .global .align 16 .b8 Global[
__device__ char Global[4096];
// CHECK-DAG: .extern .shared .align 16 .b8 Dynamic[]
extern __shared__ char Dynamic[];

struct Reader {
  __device__ int4 read(int At) { return *(int4 *)&Dynamic[At]; }
};

template <class T> __device__ T readAs(int At) {
  return *reinterpret_cast<T *>(Dynamic + At);
}

// CHECK-LABEL: .entry casts(
// ALIGNED: .shared .align 16 .b8 {{.*}}Tile[
extern "C" __global__ void casts(int4 *Out, char *Bytes, int At) {
  __shared__ struct {
    char Rows[16][256];
  } Tile;
  // CHECK: ld.global.{{v4|v2..64}}
  // CHECK: st.shared.{{v4|v2..64}}
  *(int4 *)&Tile.Rows[threadIdx.x][At] = reinterpret_cast<int4 &>(Bytes[At]);
  __syncthreads();
  // CHECK: ld.global.{{v4|v2..64}}
  Out[0] = ((int4 *)Global)[At];
  __syncthreads();
  // CHECK-COUNT-5: ld.shared.{{v4|v2..64}}
  Out[1] = (int4 &)Tile.Rows[At][At];
  Out[2] = Reader().read(At);
  Out[3] = readAs<int4>(2 * At);
  Out[4] = [&] { return *(int4 *)&Dynamic[3 * At]; }();
  Out[5] = [](auto I) { return (int4 &)Dynamic[I]; }(5 * At);
}
