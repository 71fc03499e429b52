// Each kind of fact, and what the optimizer then makes of it.

// DEFINE: %{run} = %opt %t.ll -S \
// DEFINE:   '-passes=jitspec-prepare,jitspec-isolate,jitspec-apply-facts,default<O3>,jitspec-bind-variables'
// RUN: %device-ir %s > %t.ll

// RUN: %{run} -jitspec-kernel=bits -jitspec-facts='{"fields":[ \
// RUN:   {"param":0,"size":8,"mask":15}, \
// RUN:   {"param":1,"size":4,"mask":4294967295,"bits":6}, \
// RUN:   {"param":2,"size":4,"mask":7}, \
// RUN:   {"param":3,"size":4,"mask":4294967040}, \
// RUN:   {"param":4,"size":8,"mask":18446744073709551615}]}' \
// RUN:   | FileCheck %s --check-prefix=BITS
// BITS: define {{.*}} @bits(ptr {{.*}}%0, i32 {{.*}}%1, i32 {{.*}}%2, i32 {{.*}}%3, ptr {{.*}}%4)
// BITS-NEXT: store i32 7, ptr %0, align 16
// BITS-NEXT: ret void
KERNEL bits(int *Out, int Exact, int Multiple, int Small, int *Null) {
  *Out =
      Exact + Multiple % 8 + (Small >= 0 && Small < 256) + (Null ? *Null : 0);
}

// RUN: %{run} -jitspec-kernel=bounds -jitspec-facts='{"block":{"x":128}, \
// RUN:   "grid":{"x":4}}' | FileCheck %s --check-prefix=BOUNDS
// BOUNDS-LABEL: @bounds(
// BOUNDS-NOT: {{icmp|ntid.x}}
// BOUNDS: ntid.y
// BOUNDS: ret void
KERNEL bounds(int *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < 512)
    Out[I] = blockDim.y;
}

// The contents are folded, or copied for a variable index.
// RUN: %{run} -jitspec-kernel=table -jitspec-facts='{"constants":[ \
// RUN:   {"variable":"Table","contents":"0500000009000000"}]}' \
// RUN:   | FileCheck %s --check-prefix=TABLE
// TABLE: @Table = internal addrspace(4) constant [8 x i8] c"\05\00\00\00\09\00\00\00"
// TABLE: add nsw i32 %{{[0-9]+}}, 9
__constant__ int Table[2];
KERNEL table(int *Out) { *Out = Table[threadIdx.x] + Table[1]; }

// RUN: not %{run} -jitspec-kernel=table -jitspec-facts='{"distinct":true}' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG
// WRONG: jitspec: distinct allocations cannot be a fact for this kernel
