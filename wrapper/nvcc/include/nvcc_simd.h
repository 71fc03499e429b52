// The functions on the four bytes or two halfwords of a word, such as __vmaxu4.
// Clang uses PTX's video instructions, which ptxas emulates one lane at a time.
// These work on all lanes at once, and the optimizer can fold them.

#ifndef JITSPEC_NVCC_SIMD_H
#define JITSPEC_NVCC_SIMD_H

namespace __jitspec {

// A "flag" is the top bit of a lane, beside which the others mean nothing.
template <int __bits> struct __lanes {
  static constexpr unsigned __ones = __bits == 8 ? 0x01010101 : 0x00010001;
  static constexpr unsigned __top = __ones << (__bits - 1), __rest = ~__top;

#define __JITSPEC_UNARY(__NAME)                                                \
  static __JITSPEC_DEVICE unsigned __NAME(unsigned __a)
#define __JITSPEC_BINARY(__NAME)                                               \
  static __JITSPEC_DEVICE unsigned __NAME(unsigned __a, unsigned __b)

  __JITSPEC_UNARY(__one_if) { return (__a & __top) >> (__bits - 1); }
  __JITSPEC_UNARY(__all_if) { return __one_if(__a) * ((1U << __bits) - 1); }
  static __JITSPEC_DEVICE unsigned __choose(unsigned __flags, unsigned __a,
                                            unsigned __b) {
    return __b ^ ((__a ^ __b) & __all_if(__flags));
  }

  // No lane borrows from the next, and its flag stays unless it would have.
  __JITSPEC_BINARY(__borrowless) { return (__a | __top) - (__b & __rest); }
  __JITSPEC_BINARY(__sub) {
    return __borrowless(__a, __b) ^ (~(__a ^ __b) & __top);
  }
  __JITSPEC_BINARY(__add) {
    return ((__a & __rest) + (__b & __rest)) ^ ((__a ^ __b) & __top);
  }

  // These give flags.
  __JITSPEC_BINARY(__ne) {
    return (((__a ^ __b) & __rest) + __rest) | (__a ^ __b);
  }
  __JITSPEC_BINARY(__eq) { return ~__ne(__a, __b); }
  __JITSPEC_BINARY(__geu) {
    return (__a & ~__b) | (~(__a ^ __b) & __borrowless(__a, __b));
  }
  __JITSPEC_BINARY(__ges) {
    return (~__a & __b) | (~(__a ^ __b) & __borrowless(__a, __b));
  }
  __JITSPEC_BINARY(__leu) { return __geu(__b, __a); }
  __JITSPEC_BINARY(__les) { return __ges(__b, __a); }
  __JITSPEC_BINARY(__ltu) { return ~__geu(__a, __b); }
  __JITSPEC_BINARY(__lts) { return ~__ges(__a, __b); }
  __JITSPEC_BINARY(__gtu) { return ~__geu(__b, __a); }
  __JITSPEC_BINARY(__gts) { return ~__ges(__b, __a); }

  __JITSPEC_BINARY(__maxu) { return __choose(__geu(__a, __b), __a, __b); }
  __JITSPEC_BINARY(__maxs) { return __choose(__ges(__a, __b), __a, __b); }
  __JITSPEC_BINARY(__minu) { return __choose(__geu(__a, __b), __b, __a); }
  __JITSPEC_BINARY(__mins) { return __choose(__ges(__a, __b), __b, __a); }

  __JITSPEC_BINARY(__addus) {
    return __add(__a, __b) | __all_if(__ltu(~__a, __b));
  }
  __JITSPEC_BINARY(__subus) {
    return __sub(__a, __b) & __all_if(__geu(__a, __b));
  }
  // The extreme value that has the sign of the lane.
  __JITSPEC_UNARY(__limit) { return __rest + __one_if(__a); }
  __JITSPEC_BINARY(__addss) {
    unsigned __sum = __add(__a, __b);
    return __choose(~(__a ^ __b) & (__a ^ __sum), __limit(__a), __sum);
  }
  __JITSPEC_BINARY(__subss) {
    unsigned __left = __sub(__a, __b);
    return __choose((__a ^ __b) & (__a ^ __left), __limit(__a), __left);
  }

  __JITSPEC_UNARY(__abs) { return (__a ^ __all_if(__a)) + __one_if(__a); }
  __JITSPEC_UNARY(__absss) { return __abs(__a) - __one_if(__abs(__a)); }
  __JITSPEC_UNARY(__negss) {
    return __sub(0, __a) - __one_if(__a & __sub(0, __a));
  }

  __JITSPEC_BINARY(__avgu) { return (__a | __b) - ((__a ^ __b) >> 1 & __rest); }
  // A half is rounded away from zero.
  __JITSPEC_BINARY(__avgs) {
    unsigned __floor =
        __add(__a & __b, ((__a ^ __b) >> 1 & __rest) | ((__a ^ __b) & __top));
    return __floor + ((__a ^ __b) & __one_if(~__floor));
  }

#undef __JITSPEC_UNARY
#undef __JITSPEC_BINARY
};

typedef short __signed_halves __attribute__((vector_size(4)));
typedef unsigned short __unsigned_halves __attribute__((vector_size(4)));

} // namespace __jitspec

#define __JITSPEC_OF_ONE(__NAME, __RESULT)                                     \
  __JITSPEC_DEVICE unsigned __NAME(unsigned __a) __JITSPEC_PREFERRED {         \
    return __RESULT;                                                           \
  }
#define __JITSPEC_OF_TWO(__NAME, __RESULT)                                     \
  __JITSPEC_DEVICE unsigned __NAME(unsigned __a, unsigned __b)                 \
      __JITSPEC_PREFERRED {                                                    \
    return __RESULT;                                                           \
  }
#define __JITSPEC_IN(__N) __jitspec::__lanes<32 / __N>
#define __JITSPEC_ON_LANES(__OP, __N)                                          \
  __JITSPEC_OF_TWO(__v##__OP##__N, __JITSPEC_IN(__N)::__##__OP(__a, __b))
#define __JITSPEC_TEST(__OP, __N)                                              \
  __JITSPEC_OF_TWO(                                                            \
      __vset##__OP##__N,                                                       \
      __JITSPEC_IN(__N)::__one_if(__JITSPEC_IN(__N)::__##__OP(__a, __b)))      \
  __JITSPEC_OF_TWO(                                                            \
      __vcmp##__OP##__N,                                                       \
      __JITSPEC_IN(__N)::__all_if(__JITSPEC_IN(__N)::__##__OP(__a, __b)))
// Flipping the top bits keeps all differences, and makes the lanes unsigned.
#define __JITSPEC_BY_DISTANCE(__OP, __N)                                       \
  __JITSPEC_OF_TWO(__v##__OP##s##__N,                                          \
                   __v##__OP##u##__N(__a ^ __JITSPEC_IN(__N)::__top,           \
                                     __b ^ __JITSPEC_IN(__N)::__top))
#define __JITSPEC_ALL(__N)                                                     \
  __JITSPEC_OF_ONE(__vabs##__N, __JITSPEC_IN(__N)::__abs(__a))                 \
  __JITSPEC_OF_ONE(__vabsss##__N, __JITSPEC_IN(__N)::__absss(__a))             \
  __JITSPEC_OF_ONE(__vnegss##__N, __JITSPEC_IN(__N)::__negss(__a))             \
  __JITSPEC_ON_LANES(addss, __N)                                               \
  __JITSPEC_ON_LANES(addus, __N)                                               \
  __JITSPEC_ON_LANES(subss, __N)                                               \
  __JITSPEC_ON_LANES(subus, __N)                                               \
  __JITSPEC_ON_LANES(avgs, __N)                                                \
  __JITSPEC_BY_DISTANCE(absdiff, __N)                                          \
  __JITSPEC_BY_DISTANCE(sad, __N)                                              \
  __JITSPEC_TEST(eq, __N)                                                      \
  __JITSPEC_TEST(ne, __N)                                                      \
  __JITSPEC_TEST(ges, __N)                                                     \
  __JITSPEC_TEST(geu, __N)                                                     \
  __JITSPEC_TEST(gts, __N)                                                     \
  __JITSPEC_TEST(gtu, __N)                                                     \
  __JITSPEC_TEST(les, __N)                                                     \
  __JITSPEC_TEST(leu, __N)                                                     \
  __JITSPEC_TEST(lts, __N)                                                     \
  __JITSPEC_TEST(ltu, __N)
// From sm_90 on, each is one instruction.
#define __JITSPEC_ON_HALVES(__NAME, __OP, __SIGN)                              \
  __JITSPEC_OF_TWO(__NAME, (unsigned)__builtin_elementwise_##__OP(             \
                               (__jitspec::__##__SIGN##_halves)__a,            \
                               (__jitspec::__##__SIGN##_halves)__b))

__JITSPEC_ALL(2)
__JITSPEC_ON_HALVES(__vmaxs2, max, signed)
__JITSPEC_ON_HALVES(__vmaxu2, max, unsigned)
__JITSPEC_ON_HALVES(__vmins2, min, signed)
__JITSPEC_ON_HALVES(__vminu2, min, unsigned)

__JITSPEC_ALL(4)
__JITSPEC_ON_LANES(avgu, 4)
__JITSPEC_ON_LANES(maxs, 4)
__JITSPEC_ON_LANES(maxu, 4)
__JITSPEC_ON_LANES(mins, 4)
__JITSPEC_ON_LANES(minu, 4)

#undef __JITSPEC_OF_ONE
#undef __JITSPEC_OF_TWO
#undef __JITSPEC_IN
#undef __JITSPEC_ON_LANES
#undef __JITSPEC_TEST
#undef __JITSPEC_BY_DISTANCE
#undef __JITSPEC_ALL
#undef __JITSPEC_ON_HALVES

#endif
