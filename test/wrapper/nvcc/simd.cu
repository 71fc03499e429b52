// The functions on the lanes of a word give what plain arithmetic gives for each
// lane, whatever the other lanes hold. They are plain C++, and run here.
//
// RUN: %stock-clang -x c++ -O2 -DON_HOST -I %build/lib/jitspec/include %s -o %t && %t
//
// Device code gets them, and not clang's.
// RUN: %jitspec-cxx --offload-arch=sm_90 -O2 -Wall -Werror --cuda-device-only -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{v(add|sub|min|max|set|avrg)[24]|vabsdiff[24].s}}'
// RUN: %jitspec-cxx --offload-arch=sm_90 -fsyntax-only %s
// CHECK: .entry

#ifdef ON_HOST
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <type_traits>
#include <vector>

/// Applies \p Op to each lane, and joins the results or adds them up.
template <class Lane, class F>
unsigned byLane(unsigned A, unsigned B, F Op, bool Adds = false) {
  unsigned Result = 0;
  for (unsigned At = 0; At < 32; At += 8 * sizeof(Lane))
    Result +=
        unsigned(std::make_unsigned_t<Lane>(Op(Lane(A >> At), Lane(B >> At))))
        << (Adds ? 0 : At);
  return Result;
}

template <class Lane> int saturate(int Value, Lane) {
  using Limits = std::numeric_limits<Lane>;
  return std::clamp<int>(Value, Limits::min(), Limits::max());
}

// The header builds on these of clang's.
static int distance(int A, int B) { return std::abs(A - B); }
#define CLANGS(Name, Lane, Adds)                                               \
  unsigned Name(unsigned A, unsigned B) {                                      \
    return byLane<Lane>(A, B, distance, Adds);                                 \
  }
CLANGS(__vabsdiffu2, uint16_t, false)
CLANGS(__vabsdiffu4, uint8_t, false)
CLANGS(__vsadu2, uint16_t, true)
CLANGS(__vsadu4, uint8_t, true)

#define __JITSPEC_DEVICE inline
#define __JITSPEC_PREFERRED
#include "nvcc_simd.h"
#endif

#define COMPARISON(Name, N, Lane, Op)                                          \
  CASE(__vset##Name##N(A, B), Lane, X Op Y)                                    \
  CASE(__vcmp##Name##N(A, B), Lane, -(X Op Y))
#define EITHER_SIGN(S, N, Lane)                                                \
  COMPARISON(ge##S, N, Lane, >=)                                               \
  COMPARISON(gt##S, N, Lane, >)                                                \
  COMPARISON(le##S, N, Lane, <=)                                               \
  COMPARISON(lt##S, N, Lane, <)                                                \
  CASE(__vmax##S##N(A, B), Lane, std::max(X, Y))                               \
  CASE(__vmin##S##N(A, B), Lane, std::min(X, Y))                               \
  CASE(__vadd##S##s##N(A, B), Lane, saturate(X + Y, X))                        \
  CASE(__vsub##S##s##N(A, B), Lane, saturate(X - Y, X))
#define WIDTH(N, Signed, Unsigned)                                             \
  EITHER_SIGN(s, N, Signed)                                                    \
  EITHER_SIGN(u, N, Unsigned)                                                  \
  COMPARISON(eq, N, Signed, ==)                                                \
  COMPARISON(ne, N, Signed, !=)                                                \
  CASE(__vabs##N(A), Signed, std::abs(X))                                      \
  CASE(__vabsss##N(A), Signed, saturate(std::abs(X), X))                       \
  CASE(__vnegss##N(A), Signed, saturate(-X, X))                                \
  CASE(__vavgs##N(A, B), Signed, (X + Y) / 2 + (X + Y) % 2)                    \
  CASE(__vabsdiffs##N(A, B), Signed, std::abs(X - Y))                          \
  CASE(__vsads##N(A, B), Signed, std::abs(X - Y), true)
#define CASES                                                                  \
  WIDTH(2, int16_t, uint16_t)                                                  \
  WIDTH(4, int8_t, uint8_t)                                                    \
  CASE(__vavgu4(A, B), uint8_t, (X + Y + 1) / 2)

#ifdef ON_HOST
static void check(unsigned A, unsigned B) {
#define CASE(Call, Lane, Plain, ...)                                           \
  if (Call !=                                                                  \
      byLane<Lane>(                                                            \
          A, B, [](Lane X, Lane Y) { return Plain; }, ##__VA_ARGS__)) {        \
    std::printf("%s is wrong for %08x and %08x\n", #Call, A, B);               \
    std::exit(1);                                                              \
  }
  CASES
}

int main() {
  // Every pair of bytes in every lane.
  std::mt19937 Random;
  for (unsigned At = 0; At < 32; At += 8)
    for (unsigned Pair = 0; Pair < 1 << 16; ++Pair)
      check((Random() & ~(255U << At)) | (Pair & 255) << At,
            (Random() & ~(255U << At)) | Pair >> 8 << At);

  // Every pair of words that are made of extreme bytes.
  const unsigned Extremes[] = {0, 1, 127, 128, 129, 255};
  std::vector<unsigned> Words;
  for (unsigned I = 0; I < 6 * 6 * 6 * 6; ++I)
    Words.push_back(Extremes[I % 6] | Extremes[I / 6 % 6] << 8 |
                    Extremes[I / 36 % 6] << 16 | Extremes[I / 216] << 24);
  for (unsigned A : Words)
    for (unsigned B : Words)
      check(A, B);
}
#else
__global__ void all(unsigned A, unsigned B, unsigned *Results) {
#define CASE(Call, ...) *Results++ = Call;
  CASES
}

// Each name is of one function, as with nvcc.
__global__ void asValues(unsigned *Data) {
  auto Compare = __vcmpeq4;
  *Data = Compare((Data[0] ? __vmaxs2 : ::__vmins2)(Data[1], Data[2]), Data[3]);
}
#endif
