// A local array that holds only constants needs no stack.

// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin %s -o - | FileCheck %s

// CHECK: .global .align 2 .b8 [[TABLE:__jitspec_table]][48] =
// CHECK-SAME: {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
// CHECK-SAME: 88, 2, 138, 2, 188, 2,
// CHECK-NOT: .global

static __device__ void fill(short *Table) {
  for (int I = 0; I < 24; ++I)
    Table[I] = I < 12 ? 0 : 50 * I;
}

// CHECK-LABEL: .entry constant(
// CHECK-NOT: .local
// CHECK: [[TABLE]]
// CHECK: ld.global.nc
KERNEL constant(int *Data) {
  short Table[24];
  fill(Table);
  Data[0] = Table[Data[0]];
}

// CHECK-LABEL: .entry rewritten(
// CHECK: ld.local
KERNEL rewritten(int *Data) {
  short Table[24];
  fill(Table);
  if (Data[1])
    Table[20] = 7;
  Data[0] = Table[Data[0]];
}

// CHECK-LABEL: .entry writtenAnywhere(
// CHECK: ld.local
KERNEL writtenAnywhere(int *Data) {
  short Table[24];
  fill(Table);
  Table[Data[1]] = 0;
  Data[0] = Table[Data[0]];
}

// CHECK-LABEL: .entry holdsData(
// CHECK: ld.local
KERNEL holdsData(int *Data) {
  short Table[24];
  fill(Table);
  Table[3] = Data[1];
  Data[0] = Table[Data[0]];
}

__device__ void change(short *);

// CHECK-LABEL: .entry escapes(
// CHECK: ld.local
KERNEL escapes(int *Data) {
  short Table[24];
  fill(Table);
  change(Table);
  Data[0] = Table[Data[0]];
}
