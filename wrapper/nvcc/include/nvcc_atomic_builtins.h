// __nv_atomic_load and its family, which take a memory order and a scope.

#ifndef JITSPEC_NVCC_ATOMIC_BUILTINS_H
#define JITSPEC_NVCC_ATOMIC_BUILTINS_H

#include "nvcc_atomic_instructions.h"

#ifdef __JITSPEC_CUDA__
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

namespace __jitspec {

// The type that the instructions take for a value of that size and kind.
template <int __Size, bool __Signed = false, bool __Float = false>
struct __operand;
#define __JITSPEC_OPERAND(__T, ...)                                            \
  template <> struct __operand<sizeof(__T), __VA_ARGS__> {                     \
    typedef __T __type;                                                        \
  };
__JITSPEC_OPERAND(unsigned char, false)
__JITSPEC_OPERAND(unsigned short, false)
__JITSPEC_OPERAND(unsigned, false)
__JITSPEC_OPERAND(unsigned long, false)
__JITSPEC_OPERAND(unsigned __int128, false)
__JITSPEC_OPERAND(int, true)
__JITSPEC_OPERAND(long, true)
__JITSPEC_OPERAND(float, false, true)
__JITSPEC_OPERAND(double, false, true)
#undef __JITSPEC_OPERAND

template <class __T> using __raw = typename __operand<sizeof(__T)>::__type;
template <class __T>
using __summed =
    typename __operand<sizeof(__T), false, __is_floating_point(__T)>::__type;
template <class __T>
using __ordered = typename __operand<sizeof(__T), __is_signed(__T),
                                     __is_floating_point(__T)>::__type;

// Also keeps an argument from taking part in deduction.
template <class __T> struct __unqualified {
  typedef __remove_cv(__T) __type;
};
template <class __T> using __value = typename __unqualified<__T>::__type;

template <class __To, class __From>
__JITSPEC_DEVICE __To __read_as(__From *__from) {
  __To __to;
  __builtin_memcpy(&__to, (const void *)__from, sizeof(__To));
  return __to;
}

template <class __To, class __From>
__JITSPEC_DEVICE void __write(__To *__to, __From __from) {
  __builtin_memcpy((void *)__to, &__from, sizeof(__From));
}

} // namespace __jitspec

#define __JITSPEC_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __JITSPEC_BUILTIN template <class __T> __JITSPEC_DEVICE
#define __JITSPEC_VALUE __jitspec::__value<__T>
#define __JITSPEC_RAW(__p) __jitspec::__read_as<__jitspec::__raw<__T>>(__p)
#define __JITSPEC_AT(__p) __order, __scope, (__jitspec::__raw<__T> *)__p

__JITSPEC_DEVICE void __nv_atomic_thread_fence(__JITSPEC_ORDER) {
  __jitspec::__fence(__order, __scope);
}

__JITSPEC_BUILTIN void __nv_atomic_load(__T *__p, __JITSPEC_VALUE *__result,
                                        __JITSPEC_ORDER) {
  __jitspec::__write(__result, __jitspec::__load(__JITSPEC_AT(__p)));
}

__JITSPEC_BUILTIN __JITSPEC_VALUE __nv_atomic_load_n(__T *__p,
                                                     __JITSPEC_ORDER) {
  return (__JITSPEC_VALUE)__jitspec::__load(__JITSPEC_AT(__p));
}

__JITSPEC_BUILTIN void __nv_atomic_store(__T *__p, const __JITSPEC_VALUE *__v,
                                         __JITSPEC_ORDER) {
  __jitspec::__store(__JITSPEC_AT(__p), __JITSPEC_RAW(__v));
}

__JITSPEC_BUILTIN void __nv_atomic_store_n(__T *__p, __JITSPEC_VALUE __v,
                                           __JITSPEC_ORDER) {
  __nv_atomic_store(__p, &__v, __order, __scope);
}

__JITSPEC_BUILTIN void __nv_atomic_exchange(__T *__p,
                                            const __JITSPEC_VALUE *__v,
                                            __JITSPEC_VALUE *__old,
                                            __JITSPEC_ORDER) {
  __jitspec::__write(
      __old, __jitspec::__exchange(__JITSPEC_AT(__p), __JITSPEC_RAW(__v)));
}

__JITSPEC_BUILTIN __JITSPEC_VALUE __nv_atomic_exchange_n(__T *__p,
                                                         __JITSPEC_VALUE __v,
                                                         __JITSPEC_ORDER) {
  __nv_atomic_exchange(__p, &__v, &__v, __order, __scope);
  return __v;
}

__JITSPEC_BUILTIN bool
__nv_atomic_compare_exchange(__T *__p, __JITSPEC_VALUE *__expected,
                             const __JITSPEC_VALUE *__v, bool __weak,
                             int __on_success, __JITSPEC_ORDER) {
  // One instruction serves both outcomes, so it takes both orders.
  if (__on_success == __NV_ATOMIC_RELEASE && __order != __NV_ATOMIC_RELAXED)
    __on_success = __NV_ATOMIC_ACQ_REL;
  __order = __on_success > __order ? __on_success : __order;
  auto __wanted = __JITSPEC_RAW(__expected);
  auto __found = __jitspec::__compare_swap(__JITSPEC_AT(__p), __wanted,
                                           __JITSPEC_RAW(__v));
  if (__found != __wanted)
    __jitspec::__write(__expected, __found);
  return __found == __wanted;
}

__JITSPEC_BUILTIN bool
__nv_atomic_compare_exchange_n(__T *__p, __JITSPEC_VALUE *__expected,
                               __JITSPEC_VALUE __v, bool __weak,
                               int __on_success, __JITSPEC_ORDER) {
  return __nv_atomic_compare_exchange(__p, __expected, &__v, __weak,
                                      __on_success, __order, __scope);
}

#define __JITSPEC_UPDATE(__NAME, __INSTRUCTION, __OPERAND, __SIGN)             \
  __JITSPEC_BUILTIN __JITSPEC_VALUE __nv_atomic_fetch##__NAME(                 \
      __T *__p, __JITSPEC_VALUE __v, __JITSPEC_ORDER) {                        \
    typedef __jitspec::__OPERAND<__T> __U;                                     \
    return (__JITSPEC_VALUE)__jitspec::__INSTRUCTION(                          \
        __order, __scope, (__U *)__p, __SIGN(__U) __v);                        \
  }                                                                            \
  __JITSPEC_BUILTIN void __nv_atomic##__NAME(__T *__p, __JITSPEC_VALUE __v,    \
                                             __JITSPEC_ORDER) {                \
    __nv_atomic_fetch##__NAME(__p, __v, __order, __scope);                     \
  }

__JITSPEC_UPDATE(_add, __add, __summed, +)
__JITSPEC_UPDATE(_sub, __add, __summed, -)
__JITSPEC_UPDATE(_and, __and, __raw, +)
__JITSPEC_UPDATE(_or, __or, __raw, +)
__JITSPEC_UPDATE(_xor, __xor, __raw, +)
__JITSPEC_UPDATE(_min, __least, __ordered, +)
__JITSPEC_UPDATE(_max, __greatest, __ordered, +)

#undef __JITSPEC_ORDER
#undef __JITSPEC_BUILTIN
#undef __JITSPEC_VALUE
#undef __JITSPEC_RAW
#undef __JITSPEC_AT
#undef __JITSPEC_UPDATE

#endif
