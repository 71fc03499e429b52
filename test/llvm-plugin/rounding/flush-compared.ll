; ptxas makes a max that does not flush of a choice by a comparison with zero,
; unless the flush is written out. A fact may make the zero, also of a denormal.
; DEFINE: %{with} = %opt -S -jitspec-kernel=k %s \
; DEFINE:   '-passes=jitspec-round-once,jitspec-flush-all,jitspec-apply-facts,default<O3>'
; RUN: %{with} -jitspec-facts='{"fields":[{"param":1,"size":4,"mask":4294967295,"bits":0}]}' \
; RUN:   | FileCheck %s
; RUN: %{with} -jitspec-facts='{"fields":[{"param":1,"size":4,"mask":4294967295,"bits":256}]}' \
; RUN:   | FileCheck %s
; RUN: %{with} | FileCheck %s --check-prefix=OPEN --implicit-check-not=add.rn.ftz

target triple = "nvptx64-nvidia-cuda"

; CHECK: [[FLUSHED:%[0-9]+]] = {{.*}}@llvm.nvvm.add.rn.ftz.f(float %x, float -0.0
; CHECK: fcmp ogt float [[FLUSHED]], 0.0
; OPEN: fcmp ogt float %x, %floor
define ptx_kernel void @k(ptr %p, float %floor) "denormal-fp-math-f32"="preserve-sign" {
  %x = load float, ptr %p
  %above = fcmp ogt float %x, %floor
  %larger = select i1 %above, float %x, float %floor
  store float %larger, ptr %p
  ret void
}
