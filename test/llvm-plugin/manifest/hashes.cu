// A kernel's hash covers all that it reaches, and nothing else.

// DEFINE: %{hash} = %manifest | grep 'kernel subject' | grep -o '"hash":"[0-9a-f]*'
// RUN: %device-ir %s | %{hash} > %t.hash
// RUN: %device-ir -DNEIGHBOUR %s | %{hash} | diff %t.hash -
// RUN: cp %s %t.moved.cu && %device-ir %t.moved.cu | %{hash} | diff %t.hash -
// RUN: for Change in -DSCALE=3 -DTEXT='"b"' -DFIRST=2 -DTYPE=long \
// RUN:     -DPRAGMA='"nounroll"' -ffp-contract=off -fgpu-flush-denormals-to-zero; do \
// RUN:   %device-ir $Change %s | %{hash} | not diff %t.hash - || exit 1; \
// RUN: done

#ifndef SCALE
#define SCALE 2
#endif
#ifndef TEXT
#define TEXT "a"
#endif
#ifndef FIRST
#define FIRST 1
#endif
#ifndef TYPE
#define TYPE int
#endif
#ifndef PRAGMA
#define PRAGMA "unroll"
#endif

extern "C" __device__ int printf(const char *, ...);

#ifdef NEIGHBOUR
// Shifts the numbers of strings, types, attributes, metadata and source bytes.
__attribute__((cold)) KERNEL neighbour(double *Out) {
  _Pragma("unroll 2") for (int I = 0; I < *Out; ++I) {
    [=] { printf("other %f", Out[I]); }();
  }
}
#endif

struct Item {
  TYPE Before;
  float Value;
};
static __device__ const int Table[] = {FIRST, 5};
__device__ float scale(float X) { return X * SCALE + 1; }

KERNEL subject(Item *Items) {
  _Pragma(PRAGMA) for (int I = 0; I < 2; ++I) {
    [=] { printf(TEXT, scale(Items[I].Value), Table[I]); }();
  }
  asm volatile("pmevent 1;");
}
