// Division through a reciprocal gives the bits of IEEE division, also for
// quotients next to a rounding boundary and at the ends of the range. Division by
// multiplication is right for any integers.
//
// REQUIRES: gpu
// RUN: JITSPEC_POLICY=always JITSPEC_RECIPE=reciprocals+multiply JITSPEC_LOG=info \
// RUN:   timeout 60 %programs/native/exact-division >%t.log 2>&1 || { cat %t.log; exit 1; }
// RUN: test $(grep -c 'chose variant of .*divide.*multiply' %t.log) -ge 5

#include "check.h"
#include <cmath>
#include <cstring>
#include <random>

constexpr int Divisors = 4096, Each = 256;

template <class T> __host__ __device__ T both(T x, T divisor, bool remainder) {
  if constexpr (std::is_integral_v<T>)
    if (remainder)
      return x % divisor;
  return x / divisor;
}

template <class T>
__global__ void divide(T *out, const T *in, const T *divisors) {
  int d = blockIdx.x * blockDim.x + threadIdx.x;
  T divisor = divisors[d];
  for (int i = d; i < Divisors * Each; i += Divisors)
    out[i] = both(in[i], divisor, i / Divisors % 2);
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

// Of any length, and often next to a power of two. Never 0 or -1, by which not
// every integer can be divided.
template <class T> T integer() {
  uint64_t bits = draw() % 3 ? draw() >> draw() % 64
                             : (1ULL << draw() % 64) + draw() % 3 - 1;
  T value = T(draw() % 4 ? bits : -bits);
  return value == 0 || value == T(-1) ? integer<T>() : value;
}

template <class T, class Divisor, class Dividend>
void check(Divisor drawDivisor, Dividend drawDividend) {
  auto divisors = tabulate<T>(Divisors, [&](int) { return drawDivisor(); });
  auto input = tabulate<T>(Divisors * Each, [&](int i) {
    return drawDividend(divisors[i % Divisors]);
  });
  T *in = toDevice(input), *by = toDevice(divisors),
    *out = deviceZeros<T>(input.size());
  divide<<<Divisors / 128, 128>>>(out, in, by);
  auto got = toHost(out, input.size());
  for (size_t i = 0; i < got.size(); ++i) {
    T want = both(input[i], divisors[i % Divisors], i / Divisors % 2);
    EXPECT(std::isnan(want) ? std::isnan(got[i])
                            : !std::memcmp(&got[i], &want, sizeof want));
  }
}

template <class T> void checkIntegers() {
  check<T>(integer<T>, [](T divisor) {
    T any = integer<T>();
    return draw() % 2 ? any : T(uint64_t(any - any % divisor) - draw() % 2);
  });
}

int main() {
  check<double>(number, [](double divisor) {
    return draw() % 2 ? number() : hardDividend(divisor);
  });
  checkIntegers<int>();
  checkIntegers<unsigned>();
  checkIntegers<long>();
  checkIntegers<unsigned long>();
  return pass();
}
