; Equal calls of libdevice become one, unless they could write or allocate.
; RUN: %opt -S '-passes=jitspec-pure-math,function(early-cse)' %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

define double @__nv_exp(double %x) convergent { ret double %x }
define double @__nv_modf(double %x, ptr %whole) convergent { ret double %x }
define ptr @__nv_aligned_device_malloc(i64 %size) convergent { ret ptr null }

; CHECK-LABEL: @k(
; CHECK-COUNT-1: call double @__nv_exp
; CHECK-LABEL: again:
; CHECK-NEXT: call double @__nv_modf
; CHECK-NEXT: call ptr @__nv_aligned_device_malloc
define ptx_kernel void @k(ptr %out, double %x, i1 %twice) {
  %a = call double @__nv_exp(double %x) convergent
  %b = call double @__nv_modf(double %a, ptr %out) convergent
  %c = call ptr @__nv_aligned_device_malloc(i64 8) convergent
  br i1 %twice, label %again, label %end
again:
  %d = call double @__nv_exp(double %x) convergent
  %e = call double @__nv_modf(double %d, ptr %out) convergent
  %f = call ptr @__nv_aligned_device_malloc(i64 8) convergent
  br label %end
end:
  ret void
}
