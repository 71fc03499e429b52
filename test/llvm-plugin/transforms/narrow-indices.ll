; RUN: %opt -S -passes=jitspec-narrow-indices,verify %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The counter and its row fit in 32 bits. Its square does not.
; CHECK-LABEL: @k(
; CHECK: %i = phi i32
; CHECK: %row = udiv i32 %i, 3000
; CHECK: %start = mul nuw i32 %row, 3008
; CHECK: %square = mul i64
; CHECK: %next = add nuw i32 %i, 4096
; CHECK: %more = icmp ult i32 %next, 9000000
define ptx_kernel void @k(ptr %out, i64 range(i64 0, 4096) %thread) {
  br label %body
body:
  %i = phi i64 [ %thread, %0 ], [ %next, %body ]
  %row = udiv i64 %i, 3000
  %start = mul i64 %row, 3008
  %square = mul i64 %i, %i
  %at = getelementptr i64, ptr %out, i64 %start
  store i64 %square, ptr %at
  %next = add i64 %i, 4096
  %more = icmp slt i64 %next, 9000000
  br i1 %more, label %body, label %end
end:
  ret void
}

; CHECK-LABEL: @unbounded(
; CHECK-NOT: i32
; CHECK: ret void
define ptx_kernel void @unbounded(ptr %out, i64 %n) {
  %half = lshr i64 %n, 1
  %below = add i64 %half, -1
  store i64 %below, ptr %out
  ret void
}
