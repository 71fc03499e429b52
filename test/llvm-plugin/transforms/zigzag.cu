// An odd launch counts its blocks from the end, in called functions too.

// RUN: %device-ir %s | %opt -S '-passes=default<O1>,jitspec-zigzag' | FileCheck %s

// CHECK: [[Index:%[0-9a-z.]+]] = {{.*}}sreg.ctaid.y()
// CHECK: [[Launch:%[0-9]+]] = call i64 asm "mov.u64 $0, %gridid;"
// CHECK-DAG: [[Size:%[0-9]+]] = {{.*}}sreg.nctaid.y()
// CHECK-DAG: [[Not:%[0-9]+]] = xor i32 [[Index]], -1
// CHECK: [[Back:%[0-9]+]] = add i32 [[Size]], [[Not]]
// CHECK: [[Odd:%[0-9]+]] = trunc i64 [[Launch]] to i1
// CHECK: [[Chosen:%[0-9]+]] = select i1 [[Odd]], i32 [[Back]], i32 [[Index]]
// CHECK: ret i32 [[Chosen]]
__attribute__((noinline)) __device__ unsigned row() { return blockIdx.y; }

KERNEL k(int *Out) { Out[row()] = 1; }
