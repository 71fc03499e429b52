// A variant tests the bytes that it has used, and keeps the generic code for when
// they differ.

// DEFINE: %{run} = %device-ir %s | %opt -S '-passes=jitspec-prepare,jitspec-flatten,jitspec-guard-memory,verify'
// RUN: %{run} -jitspec-kernel=scalar \
// RUN:   -jitspec-facts='{"memory":[{"variable":"Count","contents":"07000000"}]}' \
// RUN:   | FileCheck %s --check-prefix=SCALAR
// RUN: %{run} -jitspec-kernel=table \
// RUN:   -jitspec-facts="{\"memory\":[{\"variable\":\"Table\",\"contents\":\"$(printf %%0256d 0)\"}]}" \
// RUN:   | FileCheck %s --check-prefix=TABLE
// DEFINE: %{size} = -jitspec-facts='{"memory":[{"param":1,"contents":"07000000"}]}'
// RUN: %{run} -jitspec-kernel=certain %{size} | FileCheck %s --check-prefix=CERTAIN
// RUN: %{run} -jitspec-kernel=doubtful %{size} | FileCheck %s --check-prefix=DOUBTFUL

__constant__ int Count, Table[32];

// SCALAR-LABEL: @scalar(
// SCALAR: [[HOLDS:%[0-9]+]] = icmp eq i32 %{{.*}}, 7
// SCALAR: br i1 [[HOLDS]]
// SCALAR: store i32 7
// SCALAR: load i32, {{.*}}@Count
KERNEL scalar(int *Out) { *Out = Count; }

// TABLE-LABEL: @table(
// TABLE: @llvm.nvvm.vote.all.sync
// TABLE: getelementptr {{.*}}@__jitspec_table
// TABLE: getelementptr {{.*}}@Table
KERNEL table(int *Out) { *Out = Table[Out[1]]; }

// CERTAIN-LABEL: @certain(
// CERTAIN: icmp eq i32 %{{.*}}, 7
// CERTAIN: sdiv i32 %{{.*}}, 7
KERNEL certain(int *__restrict__ Out, const int *__restrict__ Size) {
  if (threadIdx.x < 5)
    *Out /= *Size;
}

// The pointer may be invalid while no thread reads through it.
// DOUBTFUL-LABEL: @doubtful(
// DOUBTFUL-NOT: , 7
KERNEL doubtful(int *__restrict__ Out, const int *__restrict__ Size, int N) {
  if (threadIdx.x < N)
    *Out /= *Size;
}
