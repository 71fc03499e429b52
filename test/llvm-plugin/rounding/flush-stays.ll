; The back end folds x + 0 if x cannot be -0, so that sum is no flush. The
; written one must stay, although it is needless before other sums.
; RUN: %opt -S -passes=jitspec-round-once,jitspec-flush-all,instcombine,jitspec-finish-rounding,early-cse %s \
; RUN:   | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare float @llvm.nvvm.add.rn.ftz.f(float, float)

; CHECK: call float @llvm.nvvm.add.rn.ftz.f(float %x, float -0.0
; CHECK: fadd float %x, 3.0
define ptx_kernel void @k(ptr %p) "denormal-fp-math-f32"="preserve-sign" {
  %word = load i32, ptr %p
  %small = lshr i32 %word, 9
  %x = bitcast i32 %small to float
  %flushed = call float @llvm.nvvm.add.rn.ftz.f(float %x, float -0.0)
  %same = fadd float %flushed, 0.0
  store volatile float %same, ptr %p
  %other = fadd float %flushed, 3.0
  store volatile float %other, ptr %p
  ret void
}
