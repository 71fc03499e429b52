// The toolkit's device functions that clang lacks, or has in another form.

#ifndef JITSPEC_NVCC_INTRINSICS_H
#define JITSPEC_NVCC_INTRINSICS_H

// A template, so that a program may still define its own.
#define __JITSPEC_FALLBACK template <class = void> __JITSPEC_DEVICE

// The toolkit's __isGridConstant calls this.
extern "C" __JITSPEC_DEVICE unsigned __nv_isGridConstant_impl(const void *__p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(__result)
      : "l"(__p));
  return __result;
}

extern "C" __device__ float __nv_fast_tanhf(float);
__JITSPEC_FALLBACK float __tanhf(float __x) { return __nv_fast_tanhf(__x); }
__JITSPEC_FALLBACK int __signbit(double __x) { return __signbitd(__x); }

// The clang plugin makes __builtin_scalbln call these, as libdevice has none.
extern "C" __JITSPEC_DEVICE double __jitspec_scalbln(double __x, long __n) {
  return scalbn(__x, (int)llmax(INT_MIN, llmin(__n, INT_MAX)));
}
extern "C" __JITSPEC_DEVICE float __jitspec_scalblnf(float __x, long __n) {
  return scalbnf(__x, (int)llmax(INT_MIN, llmin(__n, INT_MAX)));
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
// Clang's is unsigned, which makes a negative sum large.
template <class __T, class = char[__is_same(decltype(+*(__T *)0), int)]>
__JITSPEC_DEVICE int __reduce_add_sync(unsigned __mask, __T __value) {
  return __nvvm_redux_sync_add(__value, __mask);
}

// The property is a hint for the cache, which LLVM cannot carry.
__JITSPEC_FALLBACK void *__nv_associate_access_property(const void *__p,
                                                        unsigned long long) {
  return const_cast<void *>(__p);
}
#endif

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

// Clang has the last two arguments of a sparse gather in the wrong order.
template <class __T>
__JITSPEC_DEVICE typename __nv_itex_trait<__T>::type
tex2Dgather(__T *__texel, cudaTextureObject_t __texture, float __x, float __y,
            bool *__is_resident, int __component = 0) __JITSPEC_PREFERRED {
  unsigned char __found;
  __nv_tex_surf_handler("__itex2Dgather_sparse", __texel, __texture, __x, __y,
                        &__found, __component);
  *__is_resident = __found;
}
template <class __T>
__JITSPEC_DEVICE __T tex2Dgather(cudaTextureObject_t __texture, float __x,
                                 float __y, bool *__is_resident,
                                 int __component = 0) __JITSPEC_PREFERRED {
  __T __texel;
  tex2Dgather(&__texel, __texture, __x, __y, __is_resident, __component);
  return __texel;
}

#ifdef __JITSPEC_CUDA__
// Clang's is an int, which wraps within seconds.
__JITSPEC_DEVICE clock_t clock() __JITSPEC_PREFERRED { return clock64(); }
#endif

#undef __JITSPEC_FALLBACK

#endif
