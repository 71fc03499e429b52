// Every launch sees the exact bits of its own arguments and its own grid, even
// for values that compare equal (zeros) or never compare equal (NaNs).
//
// REQUIRES: gpu
// RUN: %check changing-arguments

#include "check.h"
#include <cstring>

using U64 = unsigned long long;
enum class Mode : short { Down = -2, Up = 1 };
struct Padded {
  char tag;
  U64 wide;
  short last;
};

__host__ __device__ U64 digest(U64 grid, unsigned step, U64 seed, Padded p,
                               bool flag, signed char c, Mode mode, float f,
                               double d) {
  for (U64 v : {grid, U64(step), U64(p.tag), p.wide, U64(p.last), U64(flag),
                U64(c), U64(mode), U64(__builtin_bit_cast(unsigned, f)),
                __builtin_bit_cast(U64, d)})
    seed = (seed ^ seed >> 29) * 1000003 + v;
  return seed;
}

template <class... Args> __global__ void record(U64 *out, Args... args) {
  out[blockIdx.x] = digest(gridDim.x, args...);
}

template <class... Args> void verify(U64 *out, unsigned grid, Args... args) {
  record<<<grid, 1>>>(out, args...);
  EXPECT_EQ(toHost(out, grid), std::vector<U64>(grid, digest(grid, args...)));
}

int main() {
  U64 *out = deviceZeros<U64>(64), seed = 1, wide = 7;
  unsigned grid = 4, step = 0, dirt = 0;
  bool flag = true;
  signed char c = -3;
  short last = -9;
  Mode mode = Mode::Down;
  float f = 0.0f;
  double d = __builtin_nan("1");
  auto run = [&] {
    Padded p;
    std::memset(&p, ++dirt, sizeof p);
    p.tag = 'x', p.wide = wide, p.last = last;
    verify(out, grid, step, seed, p, flag, c, mode, f, d);
  };
  auto runWith = [&](auto &variable, auto value) {
    auto hot = variable;
    variable = value, run();
    variable = hot, run();
  };

  heat(run);
  runWith(f, -0.0f), runWith(f, __builtin_nanf("5"));
  runWith(d, __builtin_nan("2")), runWith(d, -0.0), runWith(d, 0.0);
  runWith(flag, false), runWith(c, 125), runWith(mode, Mode::Up);
  runWith(wide, wide | 1ull << 40), runWith(last, 247);
  runWith(seed, seed | 1ull << 63), runWith(grid, 5);
  heat([&] {
    ++step, seed = seed * 69069 + 1, grid = 1 + step % 64;
    run();
  });
  return pass();
}
