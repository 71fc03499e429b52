// Every function from numbers to numbers that the toolkit declares gives the
// same result under jitspec-cuda as under nvcc, to the last bit, but for those
// that isDocumentedError names. So do the operators.
//
// REQUIRES: gpu
// RUN: %programs/native/arithmetic
// RUN: %programs/native/arithmetic-fast

#include "arithmetic/functions.h"
#include "check.h"
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <regex>

constexpr int Samples = 1 << 16;

template <class T> std::vector<T> specialValues() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (T size : {T(0), T(1), T(2), T(0.5), T(2.5), T(100), Limits::min(),
                 Limits::denorm_min(), Limits::max(), Limits::infinity()})
    values.insert(values.end(), {size, -size});
  values.push_back(Limits::quiet_NaN());
  return values;
}

template <class To, class From> To bitCast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// Every three special values, and then by turns any bits and everyday sizes.
std::vector<Argument> makeArguments() {
  auto floats = specialValues<float>();
  auto doubles = specialValues<double>();
  const std::vector<int64_t> integers = {
      0,         1,         -1,         2,          -2,         3,
      31,        32,        33,         64,         127,        -128,
      0x7fff,    0x8000,    0x80808080, 0x7f7f7f7f, 0x80008000, INT32_MAX,
      INT32_MIN, INT64_MAX, INT64_MIN};
  std::mt19937_64 random;
  return tabulate<Argument>(Samples * MaxArguments, [&](size_t i) -> Argument {
    size_t sample = i / MaxArguments, specials = floats.size();
    if (sample < specials * specials * specials) {
      size_t chosen = size_t(sample / std::pow(specials, i % MaxArguments % 3));
      chosen %= specials;
      return {floats[chosen], doubles[chosen], integers[chosen]};
    }
    uint64_t bits = random();
    if (sample % 2)
      return {bitCast<float>(bits), bitCast<double>(bits), int64_t(bits)};
    double value = std::ldexp(int64_t(bits), -66 + int(random() % 11));
    return {float(value), value, int64_t(value)};
  });
}

double valueOf(Number n) {
  return n.kind == Number::Float    ? bitCast<float>(n.bits)
         : n.kind == Number::Double ? bitCast<double>(n.bits)
                                    : n.bits;
}

// How many numbers of the type lie from one to the other. All NaNs are alike.
double distance(Number a, Number b) {
  if (a.kind != b.kind || std::isnan(valueOf(a)) != std::isnan(valueOf(b)))
    return INFINITY;
  if (a.bits == b.bits || std::isnan(valueOf(a)))
    return 0;
  if (a.kind == Number::Integer || (a.bits < 0) != (b.bits < 0))
    return INFINITY;
  return std::abs(a.bits - b.bits);
}

// The bounds are those of CUDA's programming guide. Near a zero of a Bessel
// function it gives an absolute one.
bool isDocumentedError(const Function &function, Number got, Number want) {
  static const std::regex bessel("[jy][01n]f?"), power("(std::)?pow");
  bool isFloat = want.kind == Number::Float;
  if (std::regex_match(function.name, bessel))
    return distance(got, want) <= (isFloat ? 9 : 7) ||
           std::abs(valueOf(got) - valueOf(want)) <= (isFloat ? 2.2e-6 : 5e-12);
  return std::regex_match(function.name, power) && !isFloat &&
         distance(got, want) <= 2;
}

// With --use_fast_math, nvcc takes the logarithm of this number for that of 0.
bool isNvccsError(const Argument &first, Number got, Number want) {
  return first.asDouble == -std::numeric_limits<double>::denorm_min() &&
         std::isnan(valueOf(got)) && std::isinf(valueOf(want));
}

std::vector<Outcome> run(const Function &function, const Argument *arguments) {
  static Outcome *outcomes = deviceZeros<Outcome>(Samples);
  CHECK(cudaMemset(outcomes, 0, Samples * sizeof(Outcome)));
  function.launch(Samples, arguments, outcomes);
  return toHost(outcomes, Samples);
}

enum Verdict { Equal, Close, Wrong };

Verdict compare(const Function &function, const std::vector<Outcome> &ours,
                const std::vector<Outcome> &theirs,
                const std::vector<Argument> &arguments) {
  int differing = 0;
  for (int sample = 0; sample < Samples; ++sample) {
    const Argument *at = &arguments[sample * MaxArguments];
    for (int part = 0; part <= MaxArguments; ++part) {
      Number got = ours[sample].numbers[part];
      Number want = theirs[sample].numbers[part];
      if (distance(got, want) == 0)
        continue;
      ++differing;
      if (isDocumentedError(function, got, want) ||
          isNvccsError(*at, got, want))
        continue;
      std::printf("%s(%s) is %.17g, and nvcc's %.17g, for", function.name,
                  function.parameters, valueOf(got), valueOf(want));
      for (const Argument &a : {at[0], at[1]})
        std::printf(" {%.9gf, %.17g, %#lx}", a.asFloat, a.asDouble,
                    a.asInteger);
      std::puts("");
      return Wrong;
    }
  }
  if (differing)
    std::printf("%s(%s): %d results differ as they may\n", function.name,
                function.parameters, differing);
  return differing ? Close : Equal;
}

int main() {
  std::vector<Argument> arguments = makeArguments();
  const Argument *onDevice = toDevice(arguments);
  std::vector<Function> theirs = functionsByNvcc(), ours = functionsByJitspec();
  EXPECT(ours.size() == theirs.size() && ours.size() > 500);

  int equal = 0, wrong = 0;
  for (size_t f = 0; f < ours.size(); ++f) {
    Verdict verdict = compare(ours[f], run(ours[f], onDevice),
                              run(theirs[f], onDevice), arguments);
    equal += verdict == Equal;
    wrong += verdict == Wrong;
  }
  std::printf("%d of %zu functions are equal in every bit\n", equal,
              ours.size());
  std::fflush(stdout);
  EXPECT_EQ(wrong, 0);
  return pass();
}
