// A function that needs many more registers once `taps` is known.
#pragma once

constexpr unsigned MaxTaps = 48, Gap = 257;

__host__ __device__ inline unsigned blend(const unsigned *cells,
                                          unsigned taps) {
  unsigned a = 0, b = 0;
#pragma unroll
  for (unsigned k = 0; k < taps; ++k)
    a = a * 31 + cells[k * Gap];
#pragma unroll
  for (unsigned k = 0; k < taps; ++k)
    b = b * 17 + (cells[k * Gap] ^ a);
  return b;
}
