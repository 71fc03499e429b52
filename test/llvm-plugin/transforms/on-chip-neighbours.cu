// An index that misses one local array may lead into another, and a program may
// count on what it finds there. So of several arrays, none is moved unless all
// indices are proven to be in range.

// RUN: %device-ir %s | %opt '-passes=default<O2>' -o %t.bc
// DEFINE: %{move} = %opt -S -jitspec-facts='{"block":{"x":64,"y":1,"z":1}}' \
// DEFINE:   -passes=jitspec-on-chip %t.bc

// RUN: %{move} -jitspec-kernel=proven | FileCheck %s
// RUN: for kernel in unproven oneUnproven justPast before unknownLoop escapes; do \
// RUN:   %{move} -jitspec-kernel=$kernel > %t.ll && not grep __jitspec_rows %t.ll || exit 1; \
// RUN: done

// The rows need no spare word, and an array that does not fit stays.
// CHECK: @__jitspec_rows = internal addrspace(3) global [3840 x i8]
// CHECK: @__jitspec_rows{{.?}}1 = internal addrspace(3) global [2304 x i8]
// CHECK-LABEL: define {{.*}} @proven(
// CHECK-NOT: {{alloca|umin}}
// CHECK: alloca [512 x i32]
// CHECK-NOT: {{alloca|umin}}
// CHECK: ret void
KERNEL proven(unsigned *Data) {
  unsigned First[15] = {}, Second[8], Large[512] = {};
#pragma unroll 1
  for (int I = 0; I < 8; ++I)
    Second[I] = Data[I];
  ++First[(Data[0] & 7) + 7];
  ++Large[Data[1] % 512];
  Data[2] = First[Data[3] & 7] + Second[Data[4] & 7] + Large[Data[5] % 512];
}

#define TWO_ARRAYS(Name, Work)                                                 \
  KERNEL Name(unsigned *Data) {                                                \
    unsigned First[16] = {}, Second[8] = {};                                   \
    ++First[Data[0] & 15];                                                     \
    ++Second[Data[1] & 7];                                                     \
    Work;                                                                      \
    Data[2] = First[Data[3] & 15] + Second[Data[4] & 7];                       \
  }

__device__ void see(unsigned *);

TWO_ARRAYS(unproven, Data[5] = First[Data[6]] + Second[Data[7]])
TWO_ARRAYS(oneUnproven, ++Second[Data[5]])
TWO_ARRAYS(justPast, Data[5] = First[(Data[6] & 15) + 1])
TWO_ARRAYS(before, Data[5] = First[int(Data[6] & 15) - 1])
TWO_ARRAYS(unknownLoop,
           for (unsigned I = 0, N = Data[5]; I < N; ++I) First[I] += I)
TWO_ARRAYS(escapes, see(Second))
