; Facts reach the loads of a by-value parameter, whatever their width, unless
; the kernel may have changed it.

; DEFINE: %{run} = %opt %s -S -jitspec-facts='{"fields":[ \
; DEFINE:   {"size":4,"mask":4294967295,"bits":1}, \
; DEFINE:   {"offset":4,"size":4,"mask":4294967295,"bits":2}]}'
; RUN: %{run} -passes=jitspec-fold-fields -jitspec-kernel=wide \
; RUN:   | FileCheck %s --check-prefix=WIDE
; RUN: %{run} -passes=jitspec-fold-fields -jitspec-kernel=changed \
; RUN:   | FileCheck %s --check-prefix=KEPT
; RUN: %{run} -jitspec-kernel=changed \
; RUN:   '-passes=jitspec-copy-parameters,function(sroa),jitspec-fold-fields' \
; RUN:   | FileCheck %s --check-prefix=COPIED

target triple = "nvptx64-nvidia-cuda"

; WIDE: store i64 8589934593, ptr %out
define ptx_kernel void @wide(ptr byval({i32, i32}) align 8 %s, ptr %out) {
  %both = load i64, ptr %s
  store i64 %both, ptr %out
  ret void
}

; KEPT: store i32 %new, ptr %out
; COPIED: %sum = add i32 1, 5
; COPIED: store i32 %sum, ptr %out
define ptx_kernel void @changed(ptr byval({i32, i32}) align 8 %s, ptr %out) {
  %old = load i32, ptr %s
  %sum = add i32 %old, 5
  store i32 %sum, ptr %s
  %new = load i32, ptr %s
  store i32 %new, ptr %out
  ret void
}
