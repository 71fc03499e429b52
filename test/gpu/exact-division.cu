// Division through a reciprocal gives the bits of IEEE division, also for
// quotients next to a rounding boundary and at the ends of the range.
//
// REQUIRES: gpu
// RUN: %check exact-division --only native:knobs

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

int main() {
  auto divisors = tabulate<double>(Divisors, [](int) { return number(); });
  auto input = tabulate<double>(Divisors * Each, [&](int i) {
    // Such a product divides to nearly halfway between two doubles.
    double divisor = divisors[i % Divisors];
    return draw() % 2 ? number()
                      : std::fma(number(), divisor, divisor * 0x1p-53);
  });
  double *in = toDevice(input), *by = toDevice(divisors),
         *out = deviceZeros<double>(input.size());
  heat([&] { divide<<<Divisors / 128, 128>>>(out, in, by); });
  auto got = toHost(out, input.size());
  for (size_t i = 0; i < got.size(); ++i) {
    double want = input[i] / divisors[i % Divisors];
    EXPECT(std::isnan(want) ? std::isnan(got[i])
                            : !std::memcmp(&got[i], &want, sizeof want));
  }
  return pass();
}
