; The fact is 2^-140, which a float holds only as a denormal. So the sum must not
; be done in floats, where that term would be flushed.
; RUN: %opt -S -jitspec-kernel=k %s \
; RUN:   '-passes=jitspec-flush-all,jitspec-apply-facts,default<O3>' \
; RUN:   -jitspec-facts='{"fields":[{"param":1,"size":8,"mask":18446744073709551615,"bits":3976678470968147968}]}' \
; RUN:   | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-COUNT-2: fadd double %{{.*}}, 0x3730000000000000
define ptx_kernel void @k(ptr %p, double %term) "denormal-fp-math-f32"="preserve-sign" {
  %x = load float, ptr %p
  %wide = fpext float %x to double
  %sum = fadd double %wide, %term
  %rounded = fptrunc double %sum to float
  store volatile float %rounded, ptr %p
  ; Also if the sum passes through memory.
  %y = load volatile float, ptr %p
  %other = fpext float %y to double
  %more = fadd double %other, %term
  %local = alloca double
  store double %more, ptr %local
  %back = load double, ptr %local
  %last = fptrunc double %back to float
  store volatile float %last, ptr %p
  ret void
}
