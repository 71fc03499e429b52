// A kernel for each function in arithmetic.def, which the build makes from the
// toolkit's headers, and for some operators. Both compilers build this file.

#include "functions.h"
#include <cmath>
#include <string_view>
#include <type_traits>

namespace {

template <class T> __device__ Number number(T value) {
  if constexpr (std::is_same_v<T, float>)
    return {Number::Float, __float_as_int(value)};
  else if constexpr (std::is_same_v<T, double>)
    return {Number::Double, __double_as_longlong(value)};
  else
    return {Number::Integer, static_cast<int64_t>(value)};
}

template <class T> struct Slot {
  T value;
  __device__ Slot(const Argument &from, bool isCount) {
    if constexpr (std::is_same_v<T, float>)
      value = from.asFloat;
    else if constexpr (std::is_same_v<T, double>)
      value = from.asDouble;
    else
      value = isCount ? from.asInteger & 3 : from.asInteger;
  }
  __device__ T pass() { return value; }
  __device__ Number written() { return {}; }
};

template <class T> struct Slot<T *> {
  using Element = std::remove_const_t<T>;
  Element values[3];
  __device__ Slot(const Argument &from, bool) {
    Element first = Slot<Element>(from, false).value;
    values[0] = first, values[1] = 3, values[2] = -first;
  }
  __device__ T *pass() { return values; }
  __device__ Number written() { return number(values[0]); }
};

template <class Call> struct Caller {
  template <class... Slots>
  __device__ Caller(Outcome &outcome, Slots... slots) {
    if constexpr (std::is_void_v<decltype(Call::call(slots.pass()...))>)
      Call::call(slots.pass()...);
    else
      outcome.numbers[0] = number(Call::call(slots.pass()...));
    int next = 1;
    ((outcome.numbers[next++] = slots.written()), ...);
  }
};

template <class Call, class... T>
__global__ void evaluate(const Argument *arguments, Outcome *outcomes,
                         bool takesCount) {
  int sample = blockIdx.x * blockDim.x + threadIdx.x;
  const Argument *next = arguments + sample * MaxArguments;
  // Braces evaluate from left to right.
  Caller<Call>{outcomes[sample],
               Slot<std::remove_const_t<T>>(*next++, takesCount)...};
}

// An order of a Bessel function, the length of a vector, or a bit's position.
constexpr bool takesCount(std::string_view name) {
  return name == "jn" || name == "jnf" || name == "yn" || name == "ynf" ||
         name == "__fns" || name.find("norm") != name.npos;
}

template <class Call, bool TakesCount, class... T>
void launch(int samples, const Argument *arguments, Outcome *outcomes) {
  evaluate<Call, T...><<<samples / 128, 128>>>(arguments, outcomes, TakesCount);
}

template <class T> __device__ T divide(T a, T b) { return a / b; }
template <class T> __device__ T reciprocal(T a) { return 1 / a; }
template <class T> __device__ T third(T a) { return a / 3; }
template <class T> __device__ T multiplyAdd(T a, T b, T c) { return a * b + c; }
template <class T> __device__ T square(T a) { return pow(a, T(2)); }
template <class T> __device__ T reciprocalRoot(T a) { return 1 / sqrt(a); }
template <class T> __device__ T lesser(T a, T b) { return a < b ? a : b; }
__device__ float narrow(double a) { return a; }
__device__ double widen(float a) { return a; }

#define JOIN(a, b) a##b
#define CALL(number) JOIN(Call, number)

#define FUNCTION(name, ...)                                                    \
  struct CALL(__LINE__) {                                                      \
    template <class... T> static __device__ auto call(T... arguments) {        \
      return name(arguments...);                                               \
    }                                                                          \
  };
#include "arithmetic.def"
#undef FUNCTION

} // namespace

std::vector<Function> LIST() {
  return {
#define FUNCTION(name, ...)                                                    \
  {#name, #__VA_ARGS__, launch<CALL(__LINE__), takesCount(#name), __VA_ARGS__>},
#include "arithmetic.def"
  };
}
