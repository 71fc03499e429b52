// The atomics of sm_90 on vectors of floats, and on any type of 16 bytes.

#ifndef JITSPEC_NVCC_WIDE_ATOMICS_H
#define JITSPEC_NVCC_WIDE_ATOMICS_H

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
namespace __jitspec {
template <class __T, bool = sizeof(__T) == 16 && alignof(__T) >= 16 &&
                            __is_trivially_copyable(__T)>
struct __wide {};
template <class __T> struct __wide<__T, true> {
  typedef __T __type;
};
} // namespace __jitspec

// Clang has the additions, but deletes one whose result is not used.
#define __JITSPEC_VECTOR_ADD(__SUFFIX, __PTX_SCOPE)                            \
  __JITSPEC_DEVICE float2 atomicAdd##__SUFFIX(float2 *__p, float2 __v)         \
      __JITSPEC_PREFERRED {                                                    \
    asm volatile("atom" __PTX_SCOPE ".add.v2.f32 {%0, %1}, [%2], {%0, %1};"    \
                 : "+f"(__v.x), "+f"(__v.y)                                    \
                 : "l"(__p)                                                    \
                 : "memory");                                                  \
    return __v;                                                                \
  }                                                                            \
  __JITSPEC_DEVICE float4 atomicAdd##__SUFFIX(float4 *__p, float4 __v)         \
      __JITSPEC_PREFERRED {                                                    \
    asm volatile("atom" __PTX_SCOPE                                            \
                 ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};"       \
                 : "+f"(__v.x), "+f"(__v.y), "+f"(__v.z), "+f"(__v.w)          \
                 : "l"(__p)                                                    \
                 : "memory");                                                  \
    return __v;                                                                \
  }

__JITSPEC_VECTOR_ADD(, ".gpu")
__JITSPEC_VECTOR_ADD(_block, ".cta")
__JITSPEC_VECTOR_ADD(_system, ".sys")

#define __JITSPEC_WIDE_SWAP(__SUFFIX, __SCOPE)                                 \
  template <class __T>                                                         \
  __JITSPEC_DEVICE typename __jitspec::__wide<__T>::__type                     \
  atomicExch##__SUFFIX(__T *__p, __T __v) {                                    \
    __nv_atomic_exchange(__p, &__v, &__v, __NV_ATOMIC_RELAXED, __SCOPE);       \
    return __v;                                                                \
  }                                                                            \
  template <class __T>                                                         \
  __JITSPEC_DEVICE typename __jitspec::__wide<__T>::__type                     \
  atomicCAS##__SUFFIX(__T *__p, __T __expected, __T __v) {                     \
    __nv_atomic_compare_exchange(__p, &__expected, &__v, false,                \
                                 __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED,     \
                                 __SCOPE);                                     \
    return __expected;                                                         \
  }

#ifndef __NV_DISABLE_128_ATOMICS
__JITSPEC_WIDE_SWAP(, __NV_THREAD_SCOPE_DEVICE)
__JITSPEC_WIDE_SWAP(_block, __NV_THREAD_SCOPE_BLOCK)
__JITSPEC_WIDE_SWAP(_system, __NV_THREAD_SCOPE_SYSTEM)
#endif

#undef __JITSPEC_VECTOR_ADD
#undef __JITSPEC_WIDE_SWAP
#endif

#endif
