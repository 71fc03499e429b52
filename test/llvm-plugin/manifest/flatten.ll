; Flattening sees through calls and locals, but stops at recursion and libdevice.

; RUN: %opt %s -S -passes=jitspec-flatten | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

define float @__nv_sinf(float %x) {
  ret float %x
}

define void @again(float %x) noinline optnone {
  %slot = alloca float
  store float %x, ptr %slot
  %y = load float, ptr %slot
  %z = call float @__nv_sinf(float %y)
  call void @again(float %z)
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NEXT: call float @__nv_sinf(float %x)
; CHECK: call void @again(
define ptx_kernel void @k(float %x) {
  call void @again(float %x)
  ret void
}
