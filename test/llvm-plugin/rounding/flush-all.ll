; With the first factor at 0 the sum is a constant, although it has a load in it.
; Its product with a denormal is then folded, and must be 0 as on the GPU.
; RUN: %opt -S -jitspec-kernel=k %s \
; RUN:   '-passes=jitspec-round-once,jitspec-flush-all,jitspec-apply-facts,default<O3>' \
; RUN:   -jitspec-facts='{"fields":[{"param":1,"size":4,"mask":4294967295,"bits":0},{"param":2,"size":4,"mask":4294967295,"bits":256}]}' \
; RUN:   | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: store float 0.0
define ptx_kernel void @k(ptr %out, float %factor, float %tiny) "denormal-fp-math-f32"="preserve-sign" {
  %word = load i16, ptr %out
  %data = uitofp i16 %word to float
  %zero = fmul float %factor, %data
  %large = fadd float %zero, 0x41E0000000000000
  %product = call float @llvm.fma.f32(float %large, float %tiny, float 0.0)
  store float %product, ptr %out
  ret void
}
