; Only a divisor that all threads share gets the fast path. The differential
; test checks the values.

; RUN: %opt %s -S -passes=jitspec-shift-divisions | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: br i1
; CHECK: %[[FAST:.*]] = lshr i32
; CHECK: %shared = udiv i32 %x, %d
; CHECK: phi i32 [ %[[FAST]], {{.*}} [ %shared,
; CHECK-NEXT: %own = udiv i32 %{{.*}}, %x
define ptx_kernel void @k(ptr %p, i32 %d) {
  %x = load i32, ptr %p
  %shared = udiv i32 %x, %d
  %own = udiv i32 %shared, %x
  store i32 %own, ptr %p
  ret void
}
