; Only a function that nothing but calls refer to becomes local.
; RUN: %opt -S -passes=jitspec-local-callees %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal void @called(
define void @called() { ret void }
; Else its calls would count, after it has been inlined everywhere.
; CHECK: define internal void @unused(
define void @unused() { ret void }
; CHECK: define void @pointedTo(
define void @pointedTo() { ret void }
; CHECK: define void @named(
define void @named() { ret void }

; CHECK: define ptx_kernel void @k(
define ptx_kernel void @k(ptr %out) {
  call void @called()
  call void @named()
  call void asm sideeffect "call named;", ""()
  store ptr @pointedTo, ptr %out
  ret void
}
