// A large struct is copied and cleared in words, in the SASS and in variants.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL --implicit-check-not='{{(ld|st)\..*8[[:space:]]|alloca}}'
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=copies --arch=sm_90 --block=32,1,1 --recipe=early \
// RUN:   --emit=ptx -o - | FileCheck %s --implicit-check-not='{{(ld|st)\..*8[[:space:]]}}'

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
