// Each thread gets a row of shared memory, an odd number of words long, for a
// kernel's only local array. No index leads out of the row: one that misses the
// array finds a spare word, which starts as 0.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k \
// RUN:   -jitspec-facts='{"block":{"x":16,"y":4,"z":1}}' \
// RUN:   '-passes=default<O2>,jitspec-on-chip' | FileCheck %s --implicit-check-not=alloca

// CHECK: [[Rows:@__jitspec_rows]] = internal addrspace(3) global [4352 x i8] undef, align 4
// CHECK-NOT: addrspace(3) global
// CHECK: sreg.tid.y()
// CHECK: sreg.tid.x()
// CHECK: [[Offset:%[0-9]+]] = mul i32 {{.*}}, 68
// CHECK: [[Row:%[0-9]+]] = getelementptr inbounds i8, ptr addrspace(3) [[Rows]], i32 [[Offset]]
// CHECK: [[Spare:%[0-9]+]] = getelementptr inbounds i8, ptr addrspace(3) [[Row]], i32 64
// CHECK: memset{{.*}} [[Spare]], i8 0, i64 4,
// CHECK-COUNT-2: umin.i32({{.*}}, i32 64)
// CHECK: [[Place:%[0-9]+]] = call i32 @llvm.umin.i32({{.*}}, i32 64)
// CHECK-NEXT: [[Own:%[0-9]+]] = getelementptr inbounds i8, ptr addrspace(3) [[Row]], i32 [[Place]]
// CHECK-NEXT: load i32, ptr addrspace(3) [[Own]]
KERNEL k(int *Data) {
  int Counts[16] = {};
  ++Counts[Data[0]];
  Data[2] = Counts[Data[3]];
}
