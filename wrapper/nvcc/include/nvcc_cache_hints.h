// Loads and stores with a cache hint. Clang has some of them for some types;
// these templates serve the rest. They also win for a pointer that is not to
// const, because clang's loads may be moved across a store.

#ifndef JITSPEC_NVCC_CACHE_HINTS_H
#define JITSPEC_NVCC_CACHE_HINTS_H

namespace __jitspec {

// Defines __type if one instruction can move a __T.
template <class __T, bool = sizeof(__T) == alignof(__T) && sizeof(__T) <= 16>
struct __movable {};
template <class __T> struct __movable<__T, true> {
  typedef __remove_cv(__T) __type;
};

// The registers that hold a value, with its first byte lowest.
struct __bits {
  unsigned long long __low, __high;
};

} // namespace __jitspec

// PTX lets a register be wider than the memory that it is loaded from or stored
// to, and the optimizer of ptxas drops the unused part.
#define __JITSPEC_BY_SIZE(__DO, __OP)                                          \
  if (sizeof(__T) == 1)                                                        \
    __DO(__OP ".u8", "%0");                                                    \
  else if (sizeof(__T) == 2)                                                   \
    __DO(__OP ".u16", "%0");                                                   \
  else if (sizeof(__T) == 4)                                                   \
    __DO(__OP ".u32", "%0");                                                   \
  else if (sizeof(__T) == 8)                                                   \
    __DO(__OP ".u64", "%0");                                                   \
  else                                                                         \
    __DO(__OP ".v2.u64", "{%0, %1}")

#define __JITSPEC_DO_LOAD(__OP, __REGISTERS)                                   \
  asm volatile(__OP " " __REGISTERS ", [%2];"                                  \
               : "=l"(__b.__low), "=l"(__b.__high)                             \
               : "l"(__p)                                                      \
               : "memory")

#define __JITSPEC_DO_STORE(__OP, __REGISTERS)                                  \
  asm volatile(__OP " [%2], " __REGISTERS ";" ::"l"(__b.__low),                \
               "l"(__b.__high), "l"(__p)                                       \
               : "memory")

#define __JITSPEC_LOAD(__NAME, __OP)                                           \
  template <class __T>                                                         \
  __device__ inline __attribute__((always_inline))                             \
  typename __jitspec::__movable<__T>::__type                                   \
  __NAME(__T *__p) {                                                           \
    __jitspec::__bits __b;                                                     \
    __JITSPEC_BY_SIZE(__JITSPEC_DO_LOAD, __OP);                                \
    __remove_cv(__T) __value;                                                  \
    __builtin_memcpy(&__value, &__b, sizeof(__T));                             \
    return __value;                                                            \
  }

#define __JITSPEC_STORE(__NAME, __OP)                                          \
  template <class __T>                                                         \
  __device__ inline __attribute__((always_inline)) void __NAME(                \
      __T *__p, typename __jitspec::__movable<__T>::__type __value) {          \
    __jitspec::__bits __b = {0, 0};                                            \
    __builtin_memcpy(&__b, &__value, sizeof(__T));                             \
    __JITSPEC_BY_SIZE(__JITSPEC_DO_STORE, __OP);                               \
  }

__JITSPEC_LOAD(__ldca, "ld.global.ca")
__JITSPEC_LOAD(__ldcg, "ld.global.cg")
__JITSPEC_LOAD(__ldcs, "ld.global.cs")
__JITSPEC_LOAD(__ldcv, "ld.global.cv")
__JITSPEC_LOAD(__ldlu, "ld.global.lu")
__JITSPEC_STORE(__stcg, "st.global.cg")
__JITSPEC_STORE(__stcs, "st.global.cs")
__JITSPEC_STORE(__stwb, "st.global.wb")
__JITSPEC_STORE(__stwt, "st.global.wt")

#undef __JITSPEC_BY_SIZE
#undef __JITSPEC_DO_LOAD
#undef __JITSPEC_DO_STORE
#undef __JITSPEC_LOAD
#undef __JITSPEC_STORE

#endif
