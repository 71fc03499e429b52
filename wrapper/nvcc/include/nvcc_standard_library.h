// The standard library's constexpr functions, such as std::array::at, report an
// error through a host function. These overloads trap instead.

#ifndef JITSPEC_NVCC_STANDARD_LIBRARY_H
#define JITSPEC_NVCC_STANDARD_LIBRARY_H

#ifdef __GLIBCXX__
#define __JITSPEC_TRAP(__NAME)                                                 \
  template <class... __T>                                                      \
  __attribute__((noreturn)) __JITSPEC_DEVICE void __NAME(__T...) {             \
    __builtin_trap();                                                          \
  }

namespace std {
__JITSPEC_TRAP(__throw_bad_optional_access)
__JITSPEC_TRAP(__throw_bad_variant_access)
__JITSPEC_TRAP(__throw_invalid_argument)
__JITSPEC_TRAP(__throw_length_error)
__JITSPEC_TRAP(__throw_logic_error)
__JITSPEC_TRAP(__throw_out_of_range)
__JITSPEC_TRAP(__throw_out_of_range_fmt)
} // namespace std

#undef __JITSPEC_TRAP
#endif

#endif
