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

// And its __nv_bswap32 and the like call these.
#define __JITSPEC_BYTE_SWAP(__BITS, __T)                                       \
  extern "C" __JITSPEC_DEVICE __T __nv_bswap##__BITS##_impl(__T __x) {         \
    return __builtin_bswap##__BITS(__x);                                       \
  }
__JITSPEC_BYTE_SWAP(16, unsigned short)
__JITSPEC_BYTE_SWAP(32, unsigned)
__JITSPEC_BYTE_SWAP(64, unsigned long long)
#undef __JITSPEC_BYTE_SWAP

extern "C" __device__ void *__cuda_syscall_aligned_malloc(size_t, size_t);
__JITSPEC_FALLBACK void *__nv_aligned_device_malloc(size_t __size,
                                                    size_t __alignment) {
  return __cuda_syscall_aligned_malloc(__size, __alignment);
}

// With a scope, clang compares unsigned numbers as if they were signed.
#define __JITSPEC_EXTREME(__NAME, __BUILTIN, __T, __SCOPE)                     \
  __JITSPEC_DEVICE __T __NAME(__T *__p, __T __v) __JITSPEC_PREFERRED {         \
    return __BUILTIN(__p, __v, __NV_ATOMIC_RELAXED,                            \
                     __NV_THREAD_SCOPE_##__SCOPE);                             \
  }
#define __JITSPEC_EXTREMES(__T)                                                \
  __JITSPEC_EXTREME(atomicMin_block, __nv_atomic_fetch_min, __T, BLOCK)        \
  __JITSPEC_EXTREME(atomicMax_block, __nv_atomic_fetch_max, __T, BLOCK)        \
  __JITSPEC_EXTREME(atomicMin_system, __nv_atomic_fetch_min, __T, SYSTEM)      \
  __JITSPEC_EXTREME(atomicMax_system, __nv_atomic_fetch_max, __T, SYSTEM)
__JITSPEC_EXTREMES(unsigned)
__JITSPEC_EXTREMES(unsigned long long)
#undef __JITSPEC_EXTREME
#undef __JITSPEC_EXTREMES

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
