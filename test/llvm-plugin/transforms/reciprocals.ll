; RUN: %opt -S -passes=jitspec-reciprocals %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The division remains for extreme values.
; CHECK-LABEL: @constant(
; CHECK: [[Q:%[0-9]+]] = fmul double %x, 0x3FD5555555555555
; CHECK: [[R:%[0-9]+]] = call double @llvm.fma.f64(double -3.0{{.*}}, double [[Q]], double %x)
; CHECK: call double @llvm.fma.f64(double [[R]], double 0x3FD5555555555555, double [[Q]])
; CHECK: br i1
; CHECK: fdiv double %x, 3.0
define ptx_kernel void @constant(ptr %out, double %x) {
  %q = fdiv double %x, 3.0
  store double %q, ptr %out
  ret void
}

; CHECK-LABEL: @repeated(
; CHECK: fdiv double 1.0{{.*}}, %d
; CHECK-NOT: fdiv double 1.0
; CHECK-COUNT-4: llvm.fma
define ptx_kernel void @repeated(ptr %out, double %x, double %d) {
  %q = fdiv double %x, %d
  %r = fdiv double %q, %d
  store double %r, ptr %out
  ret void
}

; CHECK-LABEL: @once(
; CHECK-NOT: llvm.fma
; CHECK: ret void
define ptx_kernel void @once(ptr %out, double %x, double %d) {
  %q = fdiv double %x, %d
  store double %q, ptr %out
  ret void
}
