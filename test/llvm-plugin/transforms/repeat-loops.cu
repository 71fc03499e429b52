// Only the innermost loop is repeated, whatever the program asked for.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k -jitspec-recipe=repeat16 \
// RUN:   '-passes=default<O1>,jitspec-repeat-loops' | FileCheck %s

// CHECK-COUNT-1: !{!"llvm.loop.unroll.count", i32 16}
// CHECK-NOT: llvm.loop.unroll.count
KERNEL k(int *Out, int N) {
  for (int Row = 0; Row < N; ++Row)
#pragma unroll 1
    for (int I = 0; I < N; ++I)
      Out[Row * 1000 + I] += Out[I];
}
