// Skipping the divisions and roots of zero gives the bits of IEEE arithmetic,
// for each pair of a set of special numbers.
//
// REQUIRES: gpu
// RUN: %check zeros --only native:always
// RUN: for recipe in zeros zeros+reciprocals; do \
// RUN:   JITSPEC_POLICY=always JITSPEC_RECIPE=$recipe JITSPEC_LOG=info \
// RUN:     timeout 60 %programs/native/zeros >%t.log 2>&1 || { cat %t.log; exit 1; }; \
// RUN:   grep -c 'chose variant of void divide.*zeros' %t.log | grep -x 2 || exit 1; \
// RUN: done

#include "check.h"
#include <cmath>
#include <limits>

template <class T> __global__ void divide(T *out, const T *in, int count) {
  T divisor = in[threadIdx.x];
  for (int i = 0; i < count; ++i)
    out[i * count + threadIdx.x] = in[i] / divisor;
  out[count * count + threadIdx.x] = sqrt(divisor);
}

template <class T> static void checkAllPairs() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> numbers;
  for (T number : {T(0), Limits::denorm_min(), Limits::min(), T(0.7), T(3),
                   Limits::max(), Limits::infinity(), Limits::quiet_NaN()})
    numbers.insert(numbers.end(), {number, -number});
  int count = numbers.size();
  T *in = toDevice(numbers), *out = deviceZeros<T>(count * (count + 1));
  heat([&] { divide<<<1, count>>>(out, in, count); });
  auto got = toHost(out, count * (count + 1));
  for (int d = 0; d < count; ++d) {
    for (int i = 0; i < count; ++i)
      EXPECT(isSame(got[i * count + d], numbers[i] / numbers[d]));
    EXPECT(isSame(got[count * count + d], std::sqrt(numbers[d])));
  }
}

int main() {
  checkAllPairs<float>();
  checkAllPairs<double>();
  return pass();
}
