// Two PyTorch operators, written the usual way: every size is an argument.
// Nothing here knows of jitspec.

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

namespace {

constexpr int Threads = 256;

// A filter of its own for each channel. The output has the size of the input.
__global__ void depthwiseKernel(const float *in, const float *weights,
                                float *out, int count, int channels, int height,
                                int width, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  int x = i % width, y = i / width % height, plane = i / width / height;
  const float *filter = weights + plane % channels * size * size;
  float sum = 0;
  for (int dy = 0; dy < size; ++dy)
    for (int dx = 0; dx < size; ++dx) {
      int row = y + dy - size / 2, column = x + dx - size / 2;
      if (row >= 0 && row < height && column >= 0 && column < width)
        sum += filter[dy * size + dx] *
               in[(plane * height + row) * width + column];
    }
  out[i] = sum;
}

// The greatest value of each window. The sizes are those of the input.
__global__ void maxPoolKernel(const float *in, float *out, int count,
                              int height, int width, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  int rows = height / size, columns = width / size;
  int x = i % columns, y = i / columns % rows, plane = i / columns / rows;
  float most = -INFINITY;
  for (int dy = 0; dy < size; ++dy)
    for (int dx = 0; dx < size; ++dx)
      most = fmaxf(
          most, in[(plane * height + y * size + dy) * width + x * size + dx]);
  out[i] = most;
}

void check(const at::Tensor &tensor, int dimensions) {
  TORCH_CHECK(tensor.is_cuda() && tensor.is_contiguous() &&
                  tensor.dim() == dimensions && tensor.numel() > 0 &&
                  tensor.numel() < 1 << 30,
              "expected a contiguous CUDA tensor of ", dimensions,
              " dimensions, with 1 to 2^30 elements");
}

int blocksFor(const at::Tensor &out) {
  return (out.numel() + Threads - 1) / Threads;
}

at::Tensor depthwise(const at::Tensor &in, const at::Tensor &weights) {
  check(in, 4);
  check(weights, 3);
  TORCH_CHECK(weights.size(0) == in.size(1) &&
                  weights.size(1) == weights.size(2),
              "expected one square filter for each channel");
  c10::cuda::CUDAGuard device(in.device());
  at::Tensor out = at::empty(in.sizes(), in.options());
  depthwiseKernel<<<blocksFor(out), Threads, 0,
                    c10::cuda::getCurrentCUDAStream()>>>(
      in.const_data_ptr<float>(), weights.const_data_ptr<float>(),
      out.mutable_data_ptr<float>(), out.numel(), in.size(1), in.size(2),
      in.size(3), weights.size(1));
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return out;
}

at::Tensor maxPool(const at::Tensor &in, int64_t size) {
  check(in, 4);
  TORCH_CHECK(size > 0 && size <= in.size(2) && size <= in.size(3),
              "the window must fit into the input");
  c10::cuda::CUDAGuard device(in.device());
  at::Tensor out =
      at::empty({in.size(0), in.size(1), in.size(2) / size, in.size(3) / size},
                in.options());
  maxPoolKernel<<<blocksFor(out), Threads, 0,
                  c10::cuda::getCurrentCUDAStream()>>>(
      in.const_data_ptr<float>(), out.mutable_data_ptr<float>(), out.numel(),
      in.size(2), in.size(3), size);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return out;
}

} // namespace

TORCH_LIBRARY(example, library) {
  library.def("depthwise", depthwise);
  library.def("max_pool", maxPool);
}
