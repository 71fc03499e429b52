; RUN: %opt -S -passes=jitspec-skip-zeros %s | FileCheck %s
; RUN: %opt -S -passes=jitspec-skip-zeros %s | llc -mcpu=sm_80 | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

; A divisor that is zero, denormal or no number is left to the division.
; CHECK-LABEL: @quotient(
; CHECK: [[X:%[0-9]+]] = bitcast double %x to i64
; CHECK: and i64 [[X]], 9223372036854775807
; CHECK: fcmp oge double {{.*}}, 0x10000000000000
; CHECK: [[SIGNS:%[0-9]+]] = xor i64 [[X]],
; CHECK: and i64 [[SIGNS]], -9223372036854775808
; CHECK: br i1
; CHECK: fdiv double %x, %d
; CHECK: phi double
;
; The back end keeps the division behind its branch.
; PTX-LABEL: quotient(
; PTX: bra
; PTX: div.rn.f64
define ptx_kernel void @quotient(ptr %out, double %x, double %d) {
  %q = fdiv double %x, %d
  store double %q, ptr %out
  ret void
}

; The root of -0 is -0.
; CHECK-LABEL: @root(
; CHECK: [[X:%[0-9]+]] = bitcast float %x to i32
; CHECK: [[SAME:%[0-9]+]] = bitcast i32 [[X]] to float
; CHECK: phi float [ [[SAME]],
define ptx_kernel void @root(ptr %out, float %x) {
  %r = call float @llvm.nvvm.sqrt.rn.f(float %x)
  store float %r, ptr %out
  ret void
}

; CHECK-LABEL: @rounded(
; CHECK: br i1
; CHECK: llvm.nvvm.div.rm.d
define ptx_kernel void @rounded(ptr %out, double %x, double %d) {
  %q = call double @llvm.nvvm.div.rm.d(double %x, double %d)
  store double %q, ptr %out
  ret void
}

; These have no slow path for zero, or never meet one.
; CHECK-LABEL: @others(
; CHECK-NOT: br
; CHECK: ret void
define ptx_kernel void @others(ptr %out, float %x, half %h, <2 x float> %v) {
  %a = fdiv afn float %x, 3.0
  %b = call float @llvm.nvvm.div.approx.f(float %a, float %x)
  %c = call float @llvm.nvvm.sqrt.approx.f(float %b)
  %d = fdiv float 1.0, %c
  %e = fdiv half %h, %h
  %f = fdiv <2 x float> %v, %v
  store volatile float %d, ptr %out
  store volatile half %e, ptr %out
  store volatile <2 x float> %f, ptr %out
  ret void
}
