// The toolkit's device functions that clang lacks, or has in another form.

#ifndef JITSPEC_NVCC_INTRINSICS_H
#define JITSPEC_NVCC_INTRINSICS_H

// The toolkit's __isGridConstant calls this.
extern "C" __JITSPEC_DEVICE unsigned __nv_isGridConstant_impl(const void *__p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(__result)
      : "l"(__p));
  return __result;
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

#endif
