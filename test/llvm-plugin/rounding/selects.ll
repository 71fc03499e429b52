; A choice between two floats does not become `min` when one of them is known,
; as `min` orders the two zeros and a comparison does not.
; RUN: %opt -S -passes=jitspec-round-once,jitspec-finish-rounding %s | FileCheck %s
;
; Nor does "there are no NaNs" outlive the rounding.
; RUN: %opt -S -passes=jitspec-round-once %s | FileCheck %s --check-prefix=FAST

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @zero(
; CHECK: select i1 %less, i32 %{{.*}}, i32 0
define float @zero(float %x) {
  %less = fcmp olt float %x, 0.0
  %least = select i1 %less, float %x, float 0.0
  ret float %least
}

; CHECK-LABEL: @one(
; CHECK: select i1 %less, float %x, float 1.0
define float @one(float %x) {
  %less = fcmp olt float %x, 1.0
  %least = select i1 %less, float %x, float 1.0
  ret float %least
}

; FAST-LABEL: @fast(
; FAST-NOT: {{nnan|nsz|fast|minnum}}
; FAST: ret float
define float @fast(float %x, float %y) {
  %less = fcmp fast olt float %x, %y
  %least = select fast i1 %less, float %x, float %y
  ret float %least
}
