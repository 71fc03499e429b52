; Where denormals are flushed, they are so whatever becomes known.
; RUN: %opt -S -jitspec-kernel=k '-passes=jitspec-round-once,default<O3>' %s \
; RUN:   | FileCheck %s --check-prefix=OPEN --implicit-check-not=add.rn.ftz
; RUN: %opt -S -jitspec-kernel=k '-passes=jitspec-round-once,jitspec-apply-facts,default<O3>' %s \
; RUN:   -jitspec-facts='{"fields":[{"param":1,"size":4,"mask":4294967295,"bits":1065353216},{"param":2,"size":4,"mask":4294967295,"bits":256}]}' \
; RUN:   | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; OPEN: fmul float
; OPEN: @llvm.fma.f32(float %tiny

; CHECK: [[FLUSHED:%[0-9]+]] = {{.*}}@llvm.nvvm.add.rn.ftz.f(float %x, float -0.0
; CHECK: store volatile float [[FLUSHED]]
; CHECK: store volatile float 0.0
define ptx_kernel void @k(ptr %p, float %one, float %tiny) "denormal-fp-math-f32"="preserve-sign" {
  %x = load float, ptr %p
  %same = fmul float %x, %one
  store volatile float %same, ptr %p
  %raised = call float @llvm.fma.f32(float %tiny, float 0x47C0000000000000, float 0.0)
  store volatile float %raised, ptr %p
  ret void
}
