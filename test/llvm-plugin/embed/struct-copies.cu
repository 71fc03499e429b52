// A small struct is copied with the widest accesses that its alignment allows, all
// loads first. A swap needs no stack.

// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin \
// RUN:   -mllvm -jitspec-widen-copies %s -o - | FileCheck %s \
// RUN:   --implicit-check-not=ld.global --implicit-check-not=st.global \
// RUN:   --implicit-check-not=.local

struct alignas(16) Body {
  float X, Y, Z, Mass;
};
struct Point {
  float X, Y, Z;
};
struct Bytes {
  char All[2][8];
};

// CHECK-LABEL: .entry swap(
// CHECK-COUNT-2: ld.global.v2.b64
// CHECK-COUNT-2: st.global.v2.b64
KERNEL swap(Body *A, Body *B) {
  Body Kept = *A;
  *A = *B;
  *B = Kept;
}

// CHECK-LABEL: .entry points(
// CHECK-COUNT-3: ld.global.b32
// CHECK-COUNT-3: st.global.b32
KERNEL points(Point *To, const Point *From) { *To = *From; }

// CHECK-LABEL: .entry unaligned(
// CHECK-COUNT-32: {{ld|st}}.global.b8
KERNEL unaligned(Bytes *To, const Bytes *From) { *To = *From; }
