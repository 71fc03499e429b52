// The attributes that clang drops, and the traits of lambdas.

#ifndef JITSPEC_NVCC_ATTRIBUTES_H
#define JITSPEC_NVCC_ATTRIBUTES_H

// The pass plugin gives this section its meaning.
#undef __managed__
#define __managed__ __attribute__((device, section("jitspec_managed")))

#undef __shared__
#define __shared__ __attribute__((shared, jitspec_not_constructed))

// And these annotations theirs. Clang evaluates their arguments, also in a
// template, and passes them from a declaration on to the definition.
#define __JITSPEC_ANNOTATE(__NAME, ...)                                        \
  __attribute__((annotate("jitspec." __NAME __VA_OPT__(, ) __VA_ARGS__)))
#define __JITSPEC_TUPLE(__X, __Y, __Z) __X, __Y, __Z

#undef __maxnreg__
#define __maxnreg__(...) __JITSPEC_ANNOTATE("maxnreg", __VA_ARGS__)
#undef __cluster_dims__
#define __cluster_dims__(...) __JITSPEC_ANNOTATE("cluster_dims", __VA_ARGS__)
#undef __block_size__
#define __block_size__(__BLOCK, ...)                                           \
  __JITSPEC_ANNOTATE("block_size", __JITSPEC_TUPLE __BLOCK __VA_OPT__(         \
                                       , __JITSPEC_TUPLE __VA_ARGS__))

// A kernel with __block_size__ is launched as kernel<<<clusters>>>.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

#undef __inline_hint__
#define __inline_hint__
#undef __nv_pure__
#define __nv_pure__ __attribute__((pure))

// These libraries take clang to lack what they need.
#ifndef _CG_CLUSTER_INTRINSICS_AVAILABLE
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif
#ifndef CUTLASS_GRID_CONSTANT
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif

#if __cplusplus >= 201103L
namespace __jitspec {

// The clang plugin gives the types of extended lambdas these members.
template <class __T, class = void> struct __is_device_lambda {
  static constexpr bool __value = false;
};
template <class __T>
struct __is_device_lambda<__T, typename __T::__jitspec_device_lambda> {
  static constexpr bool __value = true;
};

template <class __T, class = void> struct __is_host_device_lambda {
  static constexpr bool __value = false;
};
template <class __T>
struct __is_host_device_lambda<__T,
                               typename __T::__jitspec_host_device_lambda> {
  static constexpr bool __value = true;
};

} // namespace __jitspec

#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__jitspec::__is_device_lambda<__VA_ARGS__>::__value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (::__jitspec::__is_host_device_lambda<__VA_ARGS__>::__value)
// Clang knows the return type of every lambda on the host too.
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __nv_is_extended_device_lambda_closure_type(__VA_ARGS__)
#endif

#endif
