// Nothing that nvcc compiles in place becomes a call of the host's libraries,
// which ptxas would refuse.
//
// RUN: jitspec-cuda -arch=sm_80 -std=c++17 -D_GLIBCXX_ASSERTIONS \
// RUN:   --extended-lambda -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel wide --arch sm_90 --arg 2=8 -o %t.cubin
// RUN: jitspec compile %t.o --kernel checked --arch sm_90 --emit ptx -o - | \
// RUN:   FileCheck %s
// RUN: %jitspec-cxx -std=c++17 -O0 --cuda-device-only -c %s -o %t.cubin

#include <array>
#include <cmath>
#include <optional>
#include <variant>

#define BOTH(Name, ...)                                                        \
  *Out++ = __builtin_##Name(__VA_ARGS__) + __builtin_##Name##f(__VA_ARGS__)

__global__ void builtins(double *Out, float X, int *N) {
  BOTH(acos, X), BOTH(acosh, X), BOTH(asin, X), BOTH(asinh, X), BOTH(atan, X);
  BOTH(atan2, X, *N), BOTH(atanh, X), BOTH(cbrt, X), BOTH(ceil, X);
  BOTH(copysign, X, *N), BOTH(cos, X), BOTH(cosh, X), BOTH(erf, X);
  BOTH(erfc, X), BOTH(exp, X), BOTH(exp10, X), BOTH(exp2, X), BOTH(expm1, X);
  BOTH(fabs, X), BOTH(fdim, X, *N), BOTH(floor, X), BOTH(fma, X, X, X);
  BOTH(fmax, X, *N), BOTH(fmin, X, *N), BOTH(fmod, X, *N), BOTH(frexp, X, N);
  BOTH(hypot, X, *N), BOTH(ilogb, X), BOTH(ldexp, X, *N), BOTH(lgamma, X);
  BOTH(llrint, X), BOTH(llround, X), BOTH(log, X), BOTH(log10, X);
  BOTH(log1p, X), BOTH(log2, X), BOTH(logb, X), BOTH(lrint, X), BOTH(lround, X);
  BOTH(nearbyint, X), BOTH(nextafter, X, *N), BOTH(pow, X, *N);
  BOTH(powi, X, *N), BOTH(remainder, X, *N), BOTH(remquo, X, *N, N);
  BOTH(rint, X), BOTH(round, X), BOTH(scalbn, X, *N), BOTH(scalbln, X, *N);
  BOTH(sin, X), BOTH(sinh, X), BOTH(sqrt, X), BOTH(tan, X), BOTH(tanh, X);
  BOTH(tgamma, X), BOTH(trunc, X);
  __builtin_sincos(__builtin_modf(X, Out), Out + 1, Out + 2);
  Out[3] = std::logb(*N) + std::scalbn(*N, 2) + std::erf(*N);
}

__global__ void wide(__int128 *Signed, unsigned __int128 *Unsigned, int N) {
  Signed[0] = double(Signed[1]) / N + float(Unsigned[1]);
  Unsigned[0] = float(Signed[2] / N) + float(Unsigned[2] % Unsigned[3]);
}

__global__ void renew(int **Cell) {
  delete *Cell;
  *Cell = new int;
}

// CHECK: trap;
__global__ void checked(int *Out, std::optional<int> Maybe,
                        std::array<int, 4> Array,
                        std::variant<int, float> Either) {
  *Out = *Maybe + Maybe.value() + Array[*Out] + Array.at(Out[1]) +
         std::get<int>(Either);
}
