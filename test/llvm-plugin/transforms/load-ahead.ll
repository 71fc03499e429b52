; A load passes a branch after which it is sure to run, but no store that could
; change what it reads, no barrier and no exit.
; RUN: %opt -S -passes=jitspec-load-ahead %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @passes(
; CHECK: getelementptr
; CHECK-NEXT: load
; CHECK-NEXT: br i1
define ptx_kernel void @passes(ptr %out, ptr noalias readonly %in, i1 %c) {
  br i1 %c, label %then, label %end
then:
  store i32 0, ptr %out
  br label %end
end:
  %at = getelementptr i8, ptr %in, i64 4
  %v = load i32, ptr %at
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @mayAlias(
; CHECK: end:
; CHECK-NEXT: load
define ptx_kernel void @mayAlias(ptr %out, ptr %in, i1 %c) {
  br i1 %c, label %then, label %end
then:
  store i32 0, ptr %out
  br label %end
end:
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: end:
; CHECK-NEXT: load
define ptx_kernel void @barrier(ptr %out, ptr %in, i1 %c) {
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %end
end:
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @mayNotRun(
; CHECK: then:
; CHECK-NEXT: load
define ptx_kernel void @mayNotRun(ptr %out, ptr noalias readonly %in, i1 %c) {
  br i1 %c, label %then, label %end
then:
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  br label %end
end:
  ret void
}
