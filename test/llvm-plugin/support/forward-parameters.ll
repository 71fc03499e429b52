; A local that only copies a parameter is replaced by it.

; RUN: %opt %s -S -passes=jitspec-forward-parameters | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @read(
; CHECK-NOT: {{alloca|memcpy}}
; CHECK: ret void
define ptx_kernel void @read(ptr byval([4 x i32]) align 4 %s, i64 %i, ptr %out) {
  %copy = alloca [4 x i32]
  call void @llvm.memcpy(ptr %copy, ptr %s, i64 16, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  %value = load i32, ptr %at
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @written(
; CHECK-NEXT: %copy = alloca
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr %copy, ptr %s,
define ptx_kernel void @written(ptr byval([4 x i32]) align 4 %s, i64 %i) {
  %copy = alloca [4 x i32]
  call void @llvm.memcpy(ptr %copy, ptr %s, i64 16, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  store i32 0, ptr %at
  ret void
}
