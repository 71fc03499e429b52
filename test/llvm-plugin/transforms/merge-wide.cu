// A thread stands for four neighbours, whose bytes it loads and stores at once.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k -jitspec-recipe=merge4 \
// RUN:   -jitspec-facts='{"block":{"x":32},"grid":{"x":8}}' \
// RUN:   '-passes=jitspec-apply-facts,default<O3>,jitspec-merge-wide,default<O3>,jitspec-overlap-loads,function(infer-address-spaces,early-cse,infer-alignment,load-store-vectorizer)' \
// RUN:   | FileCheck %s

// CHECK: load <4 x i8>
// CHECK: store <4 x i8>
KERNEL k(char *__restrict__ Out, const char *__restrict__ In) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  static_cast<char *>(__builtin_assume_aligned(Out, 16))[I] =
      static_cast<const char *>(__builtin_assume_aligned(In, 16))[I] + 1;
}
