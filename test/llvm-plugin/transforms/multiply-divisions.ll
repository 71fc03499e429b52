; Divisions by one parameter share its multiplier. The differential test and
; gpu/integer-division.cu check the values.

; RUN: %opt %s -S -passes=jitspec-multiply-divisions | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; For 1, 2, 3 and 4.
; CHECK: @__jitspec_multipliers = internal addrspace(4) constant [4096 x i32] [i32 1, i32 1, i32 1431655766, i32 1,

; CHECK-LABEL: @shared(
; CHECK-NEXT: alloca
; CHECK: icmp ult i32 %{{.*}}, 4096
; CHECK: load i32, ptr addrspace(4)
; CHECK: udiv i64
; CHECK-NOT: {{div|rem|addrspace}}
; CHECK: %own = udiv i32 %{{.*}}, %x
; CHECK: %long = udiv i64
define ptx_kernel void @shared(ptr %p, i32 %d, i64 %e) {
  %x = load i32, ptr %p
  %local = alloca i32
  %first = sdiv i32 %x, %d
  %second = srem i32 %first, %d
  %own = udiv i32 %second, %x
  %wide = zext i32 %own to i64
  %long = udiv i64 %wide, %e
  store i64 %long, ptr %p
  ret void
}

; CHECK-LABEL: @nested(
; CHECK-NOT: div i32
define ptx_kernel void @nested(ptr %p, i32 %n, i32 %d) {
  %x = load i32, ptr %p
  %rows = udiv i32 %n, %d
  %row = udiv i32 %x, %rows
  store i32 %row, ptr %p
  ret void
}
