// The toolkit's headers that declare device functions, and what the calls that
// every_function.py writes need.

#include <assert.h>
#include <cuComplex.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <curand_kernel.h>
#include <mma.h>
#include <stdio.h>
#include <tuple>
#include <type_traits>

template <class Function> struct Parameters;
template <class... T> struct Parameters<void(T...)> {
  template <int I>
  using At = std::remove_reference_t<std::tuple_element_t<I, std::tuple<T...>>>;
};

// A value that the optimizer cannot know, for the parameter I of Function.
template <class Function, int I> __device__ auto &argument(char *Memory) {
  using Type = typename Parameters<Function>::template At<I>;
  return *reinterpret_cast<Type *>(Memory + 256 * I);
}

template <class Declared, class Actual>
__device__ void result(char *Memory, Actual &&Value) {
  static_assert(std::is_same_v<std::decay_t<Declared>, std::decay_t<Actual>>,
                "the result has another type");
  *reinterpret_cast<std::decay_t<Actual> *>(Memory) = Value;
}
