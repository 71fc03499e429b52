// PTX's atomic instructions, by the size of the value. Clang's own builtins
// lose the scope on this target. The order and the scope are part of an
// instruction's name, so each function holds all, and the optimizer keeps one.

#ifndef JITSPEC_NVCC_ATOMIC_INSTRUCTIONS_H
#define JITSPEC_NVCC_ATOMIC_INSTRUCTIONS_H

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// A GPU without clusters gets the next wider scope.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#define __JITSPEC_CLUSTER ".gpu"
#else
#define __JITSPEC_CLUSTER ".cluster"
#endif

// The arguments after the name are the rest of the asm statement.
#define __JITSPEC_IN_SCOPE(__NAME, ...)                                        \
  if (__scope <= __NV_THREAD_SCOPE_BLOCK)                                      \
    asm volatile(__NAME ".cta" __VA_ARGS__ : "memory");                        \
  else if (__scope == __NV_THREAD_SCOPE_CLUSTER)                               \
    asm volatile(__NAME __JITSPEC_CLUSTER __VA_ARGS__ : "memory");             \
  else if (__scope == __NV_THREAD_SCOPE_DEVICE)                                \
    asm volatile(__NAME ".gpu" __VA_ARGS__ : "memory");                        \
  else                                                                         \
    asm volatile(__NAME ".sys" __VA_ARGS__ : "memory")

namespace __jitspec {

__JITSPEC_DEVICE void __fence(int __order, int __scope) {
  if (__order == __NV_ATOMIC_SEQ_CST) {
    __JITSPEC_IN_SCOPE("fence.sc", ";" : :);
  } else if (__order != __NV_ATOMIC_RELAXED) {
    __JITSPEC_IN_SCOPE("fence.acq_rel", ";" : :);
  }
}

// A release is a fence and then a relaxed access, as PTX's memory model has it.
// An acquire needs no fence.
#define __JITSPEC_WRITE(__NAME, ...)                                           \
  if (__order >= __NV_ATOMIC_RELEASE)                                          \
    __fence(__order, __scope);                                                 \
  __JITSPEC_IN_SCOPE(__NAME ".relaxed", __VA_ARGS__)

#define __JITSPEC_READ(__NAME, ...)                                            \
  if (__order == __NV_ATOMIC_RELAXED || __order == __NV_ATOMIC_RELEASE) {      \
    __JITSPEC_WRITE(__NAME, __VA_ARGS__);                                      \
  } else {                                                                     \
    if (__order >= __NV_ATOMIC_ACQ_REL)                                        \
      __fence(__order, __scope);                                               \
    __JITSPEC_IN_SCOPE(__NAME ".acquire", __VA_ARGS__);                        \
  }

// Templates, so that only those that are used are checked and compiled.
#define __JITSPEC_INSTRUCTION(__RESULT, __FUNCTION, ...)                       \
  template <class = void>                                                      \
  __JITSPEC_DEVICE __RESULT __FUNCTION(int __order, int __scope, __VA_ARGS__)

#define __JITSPEC_UPDATE(__FUNCTION, __T, __PTX, __REGISTER)                   \
  __JITSPEC_INSTRUCTION(__T, __FUNCTION, __T *__p, __T __v) {                  \
    __JITSPEC_READ("atom",                                                     \
                   __PTX " %0, [%1], %0;" : "+" __REGISTER(__v) : "l"(__p))    \
    return __v;                                                                \
  }

#define __JITSPEC_MOVES(__T, __PTX, __HELD, __REGISTER)                        \
  __JITSPEC_INSTRUCTION(__T, __load, __T *__p) {                               \
    __HELD __v;                                                                \
    __JITSPEC_READ("ld", __PTX " %0, [%1];" : "=" __REGISTER(__v) : "l"(__p))  \
    return __v;                                                                \
  }                                                                            \
  __JITSPEC_INSTRUCTION(void, __store, __T *__p, __HELD __v) {                 \
    __JITSPEC_WRITE("st", __PTX " [%1], %0;" : : __REGISTER(__v), "l"(__p));   \
  }

#define __JITSPEC_COMPARE(__T, __PTX, __REGISTER)                              \
  __JITSPEC_MOVES(__T, __PTX, __T, __REGISTER)                                 \
  __JITSPEC_INSTRUCTION(__T, __compare_swap, __T *__p, __T __old, __T __v) {   \
    __JITSPEC_READ("atom",                                                     \
                   ".cas" __PTX                                                \
                   " %0, [%1], %0, %2;" : "+" __REGISTER(__old) : "l"(__p),    \
                   __REGISTER(__v))                                            \
    return __old;                                                              \
  }

#define __JITSPEC_INTEGER(__T, __BITS, __REGISTER)                             \
  __JITSPEC_COMPARE(unsigned __T, ".b" __BITS, __REGISTER)                     \
  __JITSPEC_UPDATE(__exchange, unsigned __T, ".exch.b" __BITS, __REGISTER)     \
  __JITSPEC_UPDATE(__and, unsigned __T, ".and.b" __BITS, __REGISTER)           \
  __JITSPEC_UPDATE(__or, unsigned __T, ".or.b" __BITS, __REGISTER)             \
  __JITSPEC_UPDATE(__xor, unsigned __T, ".xor.b" __BITS, __REGISTER)           \
  __JITSPEC_UPDATE(__add, unsigned __T, ".add.u" __BITS, __REGISTER)           \
  __JITSPEC_UPDATE(__least, unsigned __T, ".min.u" __BITS, __REGISTER)         \
  __JITSPEC_UPDATE(__greatest, unsigned __T, ".max.u" __BITS, __REGISTER)      \
  __JITSPEC_UPDATE(__least, __T, ".min.s" __BITS, __REGISTER)                  \
  __JITSPEC_UPDATE(__greatest, __T, ".max.s" __BITS, __REGISTER)

__JITSPEC_MOVES(unsigned char, ".b8", unsigned short, "h")
__JITSPEC_COMPARE(unsigned short, ".b16", "h")
__JITSPEC_INTEGER(int, "32", "r")
__JITSPEC_INTEGER(long, "64", "l")
__JITSPEC_COMPARE(unsigned __int128, ".b128", "q")
__JITSPEC_UPDATE(__exchange, unsigned __int128, ".exch.b128", "q")
__JITSPEC_UPDATE(__add, float, ".add.f32", "f")
__JITSPEC_UPDATE(__add, double, ".add.f64", "d")

} // namespace __jitspec

#undef __JITSPEC_CLUSTER
#undef __JITSPEC_IN_SCOPE
#undef __JITSPEC_WRITE
#undef __JITSPEC_READ
#undef __JITSPEC_INSTRUCTION
#undef __JITSPEC_UPDATE
#undef __JITSPEC_MOVES
#undef __JITSPEC_COMPARE
#undef __JITSPEC_INTEGER

#endif
