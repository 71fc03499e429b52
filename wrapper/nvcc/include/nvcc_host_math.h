// The global math functions that nvcc also declares for the host.
//
// A program written for clang may declare its own min, or use std's. So ours
// take their arguments through a conversion, which makes any other candidate a
// better one: they are called only where stock clang would give an error.

#ifndef JITSPEC_NVCC_HOST_MATH_H
#define JITSPEC_NVCC_HOST_MATH_H

namespace __jitspec {

// Converts from the types that promote to __T, and from no other.
template <class __T> struct __promoted {
  template <class __U, class = char[__is_same(decltype(+*(__U *)0), __T)]>
  __host__ constexpr __promoted(__U __from) : __value(__from) {}
  __T __value;
};

template <class __T> __host__ inline __T __min(__T __a, __T __b) {
  return __b < __a || __a != __a ? __b : __a; // A number wins over a NaN.
}
template <class __T> __host__ inline __T __max(__T __a, __T __b) {
  return __b > __a || __a != __a ? __b : __a;
}

} // namespace __jitspec

#define __JITSPEC_MIN_MAX(__A, __B)                                            \
  __host__ inline decltype((__A)0 + (__B)0) min(                               \
      __jitspec::__promoted<__A> __a, __jitspec::__promoted<__B> __b) {        \
    return __jitspec::__min<decltype((__A)0 + (__B)0)>(__a.__value,            \
                                                       __b.__value);           \
  }                                                                            \
  __host__ inline decltype((__A)0 + (__B)0) max(                               \
      __jitspec::__promoted<__A> __a, __jitspec::__promoted<__B> __b) {        \
    return __jitspec::__max<decltype((__A)0 + (__B)0)>(__a.__value,            \
                                                       __b.__value);           \
  }

#define __JITSPEC_MIN_MAX_MIXED(__A, __B)                                      \
  __JITSPEC_MIN_MAX(__A, __A)                                                  \
  __JITSPEC_MIN_MAX(__A, __B)                                                  \
  __JITSPEC_MIN_MAX(__B, __A)                                                  \
  __JITSPEC_MIN_MAX(__B, __B)

__JITSPEC_MIN_MAX_MIXED(int, unsigned)
__JITSPEC_MIN_MAX_MIXED(long, unsigned long)
__JITSPEC_MIN_MAX_MIXED(long long, unsigned long long)
__JITSPEC_MIN_MAX_MIXED(float, double)

#undef __JITSPEC_MIN_MAX
#undef __JITSPEC_MIN_MAX_MIXED

// Templates, so that the program's own are preferred.
#define __JITSPEC_NAMED(__PREFIX, __T)                                         \
  template <class = void>                                                      \
  __host__ inline __T __PREFIX##min(__T __a, __T __b) {                        \
    return __jitspec::__min(__a, __b);                                         \
  }                                                                            \
  template <class = void>                                                      \
  __host__ inline __T __PREFIX##max(__T __a, __T __b) {                        \
    return __jitspec::__max(__a, __b);                                         \
  }

__JITSPEC_NAMED(u, unsigned)
__JITSPEC_NAMED(ll, long long)
__JITSPEC_NAMED(ull, unsigned long long)

#undef __JITSPEC_NAMED

using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;

#endif
