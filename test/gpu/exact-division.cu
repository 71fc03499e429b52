// Division through a reciprocal gives the bits of IEEE division, also for
// quotients next to a rounding boundary and at the ends of the range.
//
// REQUIRES: gpu
// RUN: %check exact-division --only native:knobs
// RUN: JITSPEC_POLICY=always JITSPEC_RECIPE=reciprocals JITSPEC_LOG=info \
// RUN:   timeout 60 %programs/native/exact-division >%t.log 2>&1 || { cat %t.log; exit 1; }
// RUN: grep 'chose variant of divide.*reciprocals' %t.log

#include "check.h"
#include <cmath>
#include <cstring>
#include <random>

constexpr int Divisors = 4096, Each = 256;

__global__ void divide(double *out, const double *in, const double *divisors) {
  int d = blockIdx.x * blockDim.x + threadIdx.x;
  double divisor = divisors[d];
  for (int i = d; i < Divisors * Each; i += Divisors)
    out[i] = in[i] / divisor;
}

static std::mt19937_64 draw;

static double fromBits(uint64_t bits) {
  double value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Any bits at all, or a number near 1 that may end in all ones or all zeros.
static double number() {
  uint64_t bits = draw(), tail = (1ULL << draw() % 53) - 1;
  if (draw() % 4 == 0)
    return draw() % 16 ? fromBits(bits) : draw() % 2 ? 0.0 : -INFINITY;
  bits = bits >> 12 | 1023ULL << 52;
  return fromBits(draw() % 2 ? bits | tail : bits & ~tail);
}

// If m * d is within a few units of a multiple of 2^54, that multiple divided by
// d is as near to m, an odd number of 54 bits, as any quotient gets to a tie.
static double hardDividend(double divisor) {
  if (!std::isnormal(divisor))
    return number();
  int exponent;
  auto d = uint64_t(std::ldexp(std::frexp(std::fabs(divisor), &exponent), 53));
  d >>= __builtin_ctzll(d);
  uint64_t inverse = d;
  for (int step = 0; step < 5; ++step)
    inverse *= 2 - d * inverse;
  uint64_t m = inverse * (2 * (draw() % 64) - 63) % (1ULL << 54);
  return double(uint64_t(((__uint128_t)m * d + (1ULL << 53)) >> 54));
}

int main() {
  auto divisors = tabulate<double>(Divisors, [](int) { return number(); });
  auto input = tabulate<double>(Divisors * Each, [&](int i) {
    return draw() % 2 ? number() : hardDividend(divisors[i % Divisors]);
  });
  double *in = toDevice(input), *by = toDevice(divisors),
         *out = deviceZeros<double>(input.size());
  heat([&] { divide<<<Divisors / 128, 128>>>(out, in, by); });
  auto got = toHost(out, input.size());
  for (size_t i = 0; i < got.size(); ++i)
    EXPECT(isSame(got[i], input[i] / divisors[i % Divisors]));
  return pass();
}
