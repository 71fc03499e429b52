// The mark is found at every level, and changes nothing in the embedded code.

// RUN: %device-ir -O0 %s | %manifest | FileCheck %s
// RUN: %device-ir %s | %manifest | FileCheck %s
// DEFINE: %{compile} = %device-clang -fplugin=%plugin -fpass-plugin=%plugin \
// DEFINE:   -mllvm -jitspec-capture=%t.bc %s
// RUN: %{compile} -DMARK= -o %t.plain.ptx
// RUN: %{compile} -o %t.marked.ptx
// RUN: diff %t.plain.ptx %t.marked.ptx
//
// But for the functions that nothing calls, that is the stock code.
// RUN: %device-clang -DMARK= %s -o %t.stock.ptx
// RUN: %{compile} -mllvm -jitspec-keep-functions -o %t.kept.ptx
// RUN: diff %t.stock.ptx %t.kept.ptx

#ifndef MARK
#define MARK __attribute__((annotate("jitspec.replaceable")))
#endif

namespace model {
MARK static __device__ float force(float X, int) { return X; }
MARK __device__ float twin(float X, int) { return X; }
} // namespace model

// CHECK-DAG: replaceable {"local":true,"name":"_ZN5modelL5forceEfi","plain":"model::force","signature":"(float, int)"}
// CHECK-DAG: replaceable {"name":"_ZN5model4twinEfi","plain":"model::twin",
// CHECK: kernel a {{.*}}"replaceables":["_ZN5modelL5forceEfi"]
KERNEL a(float *Out) { *Out = model::force(*Out, 1); }

// CHECK: kernel b
// CHECK-NOT: replaceables
KERNEL b() {}
