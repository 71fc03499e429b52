; Only approximate instructions are kept from folding, and only where the stock
; build does not fold them either.

; RUN: %opt %s -S -passes=jitspec-shield | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: load i32, ptr addrspace(4) @__jitspec_zero
; CHECK: xor i32
; CHECK: %a = call float @llvm.nvvm.lg2.approx.f(float %{{[0-9]+}})
; CHECK-NEXT: %b = call float @llvm.nvvm.lg2.approx.f(float 3.0
; CHECK-NEXT: %c = fdiv float %a, %b
define float @f(float %x) {
  %a = call float @llvm.nvvm.lg2.approx.f(float %x)
  %b = call float @llvm.nvvm.lg2.approx.f(float 3.0)
  %c = fdiv float %a, %b
  ret float %c
}

; CHECK-LABEL: @remainder(
; CHECK: frem double %{{[0-9]+}}, 3.0
define double @remainder(double %x) {
  %r = frem double %x, 3.0
  ret double %r
}

; Multiplying by one flushes a denormal, however the one comes about.
; CHECK-LABEL: @flushing(
; CHECK: %p = fmul float %{{[0-9]+}}, %{{[0-9]+}}
; CHECK-NEXT: %s = fadd float %p, 2.0
define float @flushing(float %x, double %d) "denormal-fp-math-f32"="preserve-sign" {
  %one = fptrunc double %d to float
  %p = fmul float %x, %one
  %s = fadd float %p, 2.0
  ret float %s
}
