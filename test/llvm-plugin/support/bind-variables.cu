// A variant has no variable of its own that could change, only their addresses.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k \
// RUN:   '-passes=jitspec-prepare,jitspec-isolate,default<O3>,jitspec-bind-variables' \
// RUN:   | FileCheck %s --implicit-check-not=@Count --implicit-check-not=@Step \
// RUN:       --implicit-check-not=@other

__device__ int Count;
__constant__ int Step;

// CHECK: @__jitspec_addresses = addrspace(4) externally_initialized constant [2 x i64]
// CHECK-LABEL: @k(
// CHECK-COUNT-2: load ptr addrspace(1), ptr addrspace(4) {{.*}}@__jitspec_addresses
// CHECK: load i32, {{.*}}!invariant.load
// CHECK: store i32
KERNEL k() { Count += Step; }

KERNEL other() {}
