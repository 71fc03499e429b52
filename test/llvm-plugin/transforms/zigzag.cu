// A launch with 3 bytes of dynamic shared memory counts its blocks from the end,
// in called functions too. So does an odd one, unless it has 2 bytes.

// RUN: %device-ir %s | %opt -S '-passes=default<O1>,jitspec-zigzag' | FileCheck %s

// CHECK: [[Index:%[0-9a-z.]+]] = {{.*}}sreg.ctaid.y()
// CHECK-DAG: [[Size:%[0-9]+]] = {{.*}}sreg.nctaid.y()
// CHECK-DAG: [[Not:%[0-9]+]] = xor i32 [[Index]], -1
// CHECK: [[FromEnd:%[0-9]+]] = add i32 [[Size]], [[Not]]
// CHECK: [[Launch:%[0-9]+]] = call i64 asm "mov.u64 $0, %gridid;"
// CHECK: [[Odd:%[0-9]+]] = trunc i64 [[Launch]] to i1
// CHECK: [[Bytes:%[0-9]+]] = {{.*}}sreg.dynamic_smem_size()
// CHECK: [[Way:%[0-9]+]] = sub i32 [[Bytes]], 2
// CHECK: [[Steered:%[0-9]+]] = icmp ult i32 [[Way]], 2
// CHECK: [[Told:%[0-9]+]] = trunc i32 [[Way]] to i1
// CHECK: [[Back:%[0-9]+]] = select i1 [[Steered]], i1 [[Told]], i1 [[Odd]]
// CHECK: [[Chosen:%[0-9]+]] = select i1 [[Back]], i32 [[FromEnd]], i32 [[Index]]
// CHECK: ret i32 [[Chosen]]
__attribute__((noinline)) __device__ unsigned row() { return blockIdx.y; }

KERNEL k(int *Out) { Out[row()] = 1; }
