// Whole blocks lose their bounds checks and load before they store. The last
// block does what remains.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k -jitspec-recipe=merge2 \
// RUN:   -jitspec-facts='{"block":{"x":32},"grid":{"x":9}}' \
// RUN:   '-passes=jitspec-apply-facts,default<O3>,jitspec-merge-blocks,default<O3>,jitspec-overlap-loads' \
// RUN:   | FileCheck %s

// CHECK: icmp {{.*}}, 4
// CHECK-NOT: icmp
// CHECK: load i32
// CHECK-NOT: {{icmp|store}}
// CHECK: load i32
// CHECK-COUNT-2: store i32
// CHECK: icmp
// CHECK: store i32
KERNEL k(int *Out, const int *In) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < 270)
    Out[I] = In[I] + gridDim.x;
}
