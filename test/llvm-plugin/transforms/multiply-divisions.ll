; RUN: %opt -S -passes=jitspec-multiply-divisions,verify %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The multiplier is worked out once, before the loop.
; CHECK-LABEL: @loop(
; CHECK: fdiv double
; CHECK: body:
; CHECK-NOT: {{div|rem}}
; CHECK: ret void
define ptx_kernel void @loop(ptr %out, i32 %d) {
  br label %body
body:
  %i = phi i32 [ -9, %0 ], [ %next, %body ]
  %r = srem i32 %i, %d
  store volatile i32 %r, ptr %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 99
  br i1 %more, label %body, label %end
end:
  ret void
}

; The division remains for operands that need their high half.
; CHECK-LABEL: @long(
; CHECK-COUNT-1: fdiv double
; CHECK: br i1
; CHECK: udiv i64 %x, %d
define ptx_kernel void @long(ptr %out, i64 %x, i64 %d) {
  %q = udiv i64 %x, %d
  %r = urem i64 %q, %d
  store i64 %r, ptr %out
  ret void
}

; CHECK-LABEL: @once(
; CHECK-NEXT: udiv i32
define ptx_kernel void @once(ptr %out, i32 %x, i32 %d) {
  %q = udiv i32 %x, %d
  store i32 %q, ptr %out
  ret void
}
