// A large struct is copied and cleared in words, in the SASS and in variants.

// DEFINE: %{no-bytes} = --implicit-check-not='{{(ld|st)\..*8[[:space:]]|alloca}}'
// RUN: jitspec-cuda -arch=sm_90 -ptx %s -o - | FileCheck %s --check-prefixes=CHECK,ALL %{no-bytes}
// RUN: jitspec-cuda -arch=sm_90 -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=copies --arch=sm_90 --block=32,1,1 --recipe=early \
// RUN:   --emit=ptx -o - | FileCheck %s %{no-bytes}

// With the flag that needs a proof, as stock clang copies a misaligned one too.
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o - \
// RUN:   | FileCheck %s --check-prefix=PROVEN
// PROVEN-LABEL: .entry copies(
// PROVEN: ld.global.b8
// PROVEN-LABEL: .entry parameter(
// PROVEN-NOT: st.local.b8

struct Particle {
  double Values[41];
};

// CHECK-LABEL: .entry copies(
// CHECK: ld.global.{{b64|v2.b32}}
// CHECK: st.global.{{b64|v2.b32}}
extern "C" __global__ void copies(Particle *All, int From, int Dead) {
  All[threadIdx.x] = All[From];
  All[Dead] = {};
}

struct alignas(16) Matrix {
  float Values[16];
};

// ALL-LABEL: .entry aligned(
// ALL-COUNT-4: st.global.{{v4.b32|v2.b64}}
extern "C" __global__ void aligned(Matrix *To, Matrix *From) { *To = *From; }

// The copy of a parameter comes before the other locals, which stay static.
// ALL-LABEL: .entry parameter(
extern "C" __global__ void parameter(Particle P, int *Data) {
  int Counts[16] = {};
  ++P.Values[Data[0]];
  ++Counts[Data[1]];
  Data[2] = P.Values[Data[3]] + Counts[Data[4]];
}
