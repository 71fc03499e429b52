// The words of an expanded copy or fill cover its bytes and no others, for any
// length and alignment. The result runs here, as it has nothing of a GPU.

// RUN: %stock-clang -O1 -fno-builtin -S -emit-llvm %s -o %t.host.ll
// RUN: sed 's/^target triple.*/target triple = "nvptx64-nvidia-cuda"/' %t.host.ll \
// RUN:   | %opt -S -passes=jitspec-large-copies | grep -v '^target triple' > %t.ll
// RUN: not grep -E 'call .*@llvm.mem.*i64 ([4-9][0-9]|3[2-9]|[0-9]{3,}), i1' %t.ll
// RUN: %stock-clang -w %t.ll -o %t && %t

enum { Size = 1100, Margin = 48 };
static _Alignas(16) unsigned char From[Size], To[Size];

static void reset(void) {
  for (int I = 0; I < Size; ++I)
    From[I] = I % 251 + 1, To[I] = 0;
}

static int differs(int Start, int Length, int Fill) {
  for (int I = 0; I < Size; ++I)
    if (To[I] != (I < Start || I >= Start + Length ? 0 : Fill ? Fill : From[I]))
      return 1;
  return 0;
}

#define TRY(Align, Length)                                                     \
  reset();                                                                     \
  __builtin_memcpy(To + Margin + Align, From + Margin + Align, Length);        \
  Wrong |= differs(Margin + Align, Length, 0);                                 \
  __builtin_memset(To + Margin + Align, Fill, Length);                         \
  Wrong |= differs(Margin + Align, Length, Fill)
#define TRY_ALL(Length)                                                        \
  TRY(2, Length);                                                              \
  TRY(4, Length);                                                              \
  TRY(8, Length);                                                              \
  TRY(16, Length)

int main(int Count, char **Arguments) {
  int Wrong = 0, Fill = Count + 200;
  TRY(16, 32);
  TRY(16, 47);
  TRY(16, 48);
  TRY_ALL(128);
  TRY_ALL(131);
  TRY_ALL(154);
  TRY_ALL(256);
  TRY_ALL(257);
  TRY_ALL(1000);
  return Wrong;
}
