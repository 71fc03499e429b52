; Arithmetic goes up to its operands if that frees many registers, but not out
; of a branch or a loop, and not if it could trap.

; RUN: %opt -S -passes=jitspec-early-results %s | FileCheck %s --implicit-check-not='call {{.*}}fake.use'

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @moved(
; CHECK: %sum = add
; CHECK-NEXT: call {{.*}}fake.use(<32 x i32> %sum)
; CHECK-NEXT: br i1 %c
; CHECK: %wider = zext
define void @moved(ptr %p, i1 %c) {
  %a = load volatile <32 x i32>, ptr %p
  %b = load volatile <32 x i32>, ptr %p
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %sum = add <32 x i32> %a, %b
  %wider = zext <32 x i32> %sum to <32 x i64>
  store <32 x i64> %wider, ptr %p
  ret void
}

; CHECK-LABEL: @little(
define void @little(ptr %p) {
  %a = load volatile <16 x i32>, ptr %p
  %b = load volatile <16 x i32>, ptr %p
  br label %end
end:
  %sum = add <16 x i32> %a, %b
  store <16 x i32> %sum, ptr %p
  ret void
}

; CHECK-LABEL: @stillNeeded(
define void @stillNeeded(ptr %p) {
  %a = load volatile <32 x i32>, ptr %p
  %b = load volatile <32 x i32>, ptr %p
  br label %end
end:
  %sum = add <32 x i32> %a, %b
  store volatile <32 x i32> %sum, ptr %p
  store volatile <32 x i32> %a, ptr %p
  ret void
}

; CHECK-LABEL: @branch(
define void @branch(ptr %p, i1 %c) {
  %a = load volatile <32 x i32>, ptr %p
  %b = load volatile <32 x i32>, ptr %p
  br i1 %c, label %then, label %end
then:
  %sum = add <32 x i32> %a, %b
  store <32 x i32> %sum, ptr %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: @afterLoop(
define void @afterLoop(ptr %p) {
  br label %loop
loop:
  %a = load volatile <32 x i32>, ptr %p
  %b = load volatile <32 x i32>, ptr %p
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %end
end:
  %sum = add <32 x i32> %a, %b
  store <32 x i32> %sum, ptr %p
  ret void
}

; CHECK-LABEL: @divides(
define void @divides(ptr %p) {
  %a = load volatile <32 x i32>, ptr %p
  %b = load volatile <32 x i32>, ptr %p
  br label %end
end:
  %ratio = sdiv <32 x i32> %a, %b
  store <32 x i32> %ratio, ptr %p
  ret void
}
