; No compiler gets to compute an approximate instruction, and one whose operand is
; data pays nothing for that.
; RUN: %opt -S '-passes=jitspec-round-once,default<O3>' %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @known(
; CHECK: @llvm.nvvm.read.ptx.sreg.nsmid
; CHECK: xor
; CHECK: @llvm.nvvm.sqrt.approx.f(float %
; CHECK: asm "mov.b32
; CHECK: @llvm.exp2.f32(float %
define ptx_kernel void @known(ptr %p) {
  %root = call float @llvm.nvvm.sqrt.approx.f(float 3.0)
  store volatile float %root, ptr %p
  %power = call float @llvm.exp2.f32(float %root)
  store volatile float %power, ptr %p
  ret void
}

; CHECK-LABEL: @data(
; CHECK-NOT: xor
; CHECK: @llvm.nvvm.div.approx.f(float 3.{{.*}}, float %x)
; CHECK: fmul float %x, 0x3FD5555560000000
define ptx_kernel void @data(ptr %p, float %x) {
  %by = fdiv afn float 3.0, %x
  store volatile float %by, ptr %p
  %third = fdiv afn float %x, 3.0
  store volatile float %third, ptr %p
  ret void
}

; ptxas would cancel the two.
; CHECK-LABEL: @twice(
; CHECK: @llvm.nvvm.rcp.approx.ftz.f(float %x)
; CHECK: xor
; CHECK: @llvm.nvvm.rcp.approx.ftz.f
define ptx_kernel void @twice(ptr %p, float %x) "denormal-fp-math-f32"="preserve-sign" {
  %once = fdiv afn float 1.0, %x
  %again = fdiv afn float 1.0, %once
  store float %again, ptr %p
  ret void
}
