// Device math that clang lacks, or that gives other results than nvcc's.

#ifndef JITSPEC_NVCC_DEVICE_MATH_H
#define JITSPEC_NVCC_DEVICE_MATH_H

extern "C" __device__ float __nv_fast_tanhf(float);
__JITSPEC_FALLBACK float __tanhf(float __x) { return __nv_fast_tanhf(__x); }
__JITSPEC_FALLBACK int __signbit(double __x) { return __signbitd(__x); }

// Clang declares these, and never defines them.
static __JITSPEC_DEVICE double nan(const char *__tag) {
  return __nv_nan((const signed char *)__tag);
}
static __JITSPEC_DEVICE float nanf(const char *__tag) {
  return __nv_nanf((const signed char *)__tag);
}

// The clang plugin makes __builtin_scalbln call these, as libdevice has none.
extern "C" __JITSPEC_DEVICE double __jitspec_scalbln(double __x, long __n) {
  return scalbn(__x, (int)llmax(INT_MIN, llmin(__n, INT_MAX)));
}
extern "C" __JITSPEC_DEVICE float __jitspec_scalblnf(float __x, long __n) {
  return scalbnf(__x, (int)llmax(INT_MIN, llmin(__n, INT_MAX)));
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
// Arithmetic on two floats at once, as in __fadd2_rn.
#define __JITSPEC_ON_PAIRS(__MODE)                                             \
  __JITSPEC_FALLBACK float2 __fadd2_##__MODE(float2 __a, float2 __b) {         \
    return {__fadd_##__MODE(__a.x, __b.x), __fadd_##__MODE(__a.y, __b.y)};     \
  }                                                                            \
  __JITSPEC_FALLBACK float2 __fmul2_##__MODE(float2 __a, float2 __b) {         \
    return {__fmul_##__MODE(__a.x, __b.x), __fmul_##__MODE(__a.y, __b.y)};     \
  }                                                                            \
  __JITSPEC_FALLBACK float2 __ffma2_##__MODE(float2 __a, float2 __b,           \
                                             float2 __c) {                     \
    return {__fmaf_##__MODE(__a.x, __b.x, __c.x),                              \
            __fmaf_##__MODE(__a.y, __b.y, __c.y)};                             \
  }
__JITSPEC_ON_PAIRS(rn)
__JITSPEC_ON_PAIRS(rz)
__JITSPEC_ON_PAIRS(rd)
__JITSPEC_ON_PAIRS(ru)
#undef __JITSPEC_ON_PAIRS
#endif

// The flag keeps clang's numerics.
#ifdef __JITSPEC_CUDA__
// Clang multiplies, in the type of the base, and so its error grows with the
// exponent. Up to a cube that is within the error of pow, and much faster.
__JITSPEC_DEVICE double pow(double __x, int __n) __JITSPEC_PREFERRED {
  return __n == 2   ? __dmul_rn(__x, __x)
         : __n == 3 ? __dmul_rn(__dmul_rn(__x, __x), __x)
                    : __nv_pow(__x, __n);
}
__JITSPEC_DEVICE double pow(float __x, int __n) __JITSPEC_PREFERRED {
  return pow((double)__x, __n);
}

// For a huge exponent, clang's make an infinity of a zero or a NaN.
__JITSPEC_DEVICE double scalbln(double __x, long __n) __JITSPEC_PREFERRED {
  return __jitspec_scalbln(__x, __n);
}
__JITSPEC_DEVICE float scalbln(float __x, long __n) __JITSPEC_PREFERRED {
  return __jitspec_scalblnf(__x, __n);
}
__JITSPEC_DEVICE float scalblnf(float __x, long __n) __JITSPEC_PREFERRED {
  return __jitspec_scalblnf(__x, __n);
}

namespace std {
using ::pow;
using ::scalbln;
using ::scalblnf;
} // namespace std
#endif

#endif
