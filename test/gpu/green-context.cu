// A green context has few multiprocessors. Blocks that wait for each other and
// just fit there must still meet when hot, although unrolling gives a variant
// more registers. Its variables are those of the primary context.
//
// REQUIRES: gpu
// RUN: %check green-context --variant-of advance --alone

#include "blend.h"
#include "counter.h"

constexpr unsigned Threads = 256;

struct Meeting {
  unsigned arrived, gaveUp;
};

__global__ void meet(Meeting *meeting, unsigned *out, const unsigned *cells,
                     unsigned taps) {
  if (threadIdx.x == 0) {
    unsigned round = atomicAdd(&meeting->arrived, 1) / gridDim.x;
    long long start = clock64();
    while (atomicAdd(&meeting->arrived, 0) / gridDim.x == round)
      if (clock64() - start > 1000000000) {
        meeting->gaveUp = 1;
        break;
      }
  }
  __syncthreads();
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = blend(cells + i, taps);
}

struct Green {
  CUcontext context;
  CUstream stream;
  unsigned multiprocessors;

  Green() {
    CUdevResource all, part;
    CUdevResourceDesc description;
    CUgreenCtx green;
    unsigned parts = 1;
    CHECK_DRIVER(
        DRIVER(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM));
    CHECK_DRIVER(DRIVER(cuDevSmResourceSplitByCount)(&part, &parts, &all,
                                                     nullptr, 0, 8));
    CHECK_DRIVER(DRIVER(cuDevResourceGenerateDesc)(&description, &part, 1));
    CHECK_DRIVER(DRIVER(cuGreenCtxCreate)(&green, description, 0,
                                          CU_GREEN_CTX_DEFAULT_STREAM));
    CHECK_DRIVER(DRIVER(cuGreenCtxStreamCreate)(&stream, green,
                                                CU_STREAM_NON_BLOCKING, 0));
    CHECK_DRIVER(DRIVER(cuCtxFromGreenCtx)(&context, green));
    multiprocessors = part.sm.smCount;
  }
};

void meetOn(cudaStream_t stream, unsigned multiprocessors) {
  int perSm;
  CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, meet, Threads, 0));
  unsigned blocks = perSm * multiprocessors, n = blocks * Threads;
  auto in = tabulate<unsigned>(n + MaxTaps * Gap, [](unsigned i) { return i; });
  unsigned *cells = toDevice(in), *out = deviceZeros<unsigned>(n);
  Meeting *meeting = deviceZeros<Meeting>(1);
  heat(
      [&] {
        meet<<<blocks, Threads, 0, stream>>>(meeting, out, cells, MaxTaps);
      },
      [&] {
        CHECK(cudaStreamSynchronize(stream));
        EXPECT_EQ(valueAt(meeting).gaveUp, 0u);
      });
  auto want = [&](unsigned i) { return blend(&in[i], MaxTaps); };
  EXPECT_EQ(toHost(out, n), tabulate<unsigned>(n, want));
}

int main() {
  CUcontext primary;
  CHECK(cudaSetDevice(0));
  CHECK_DRIVER(DRIVER(cuCtxGetCurrent)(&primary));
  Green green;

  meetOn(green.stream, green.multiprocessors);
  CHECK_DRIVER(DRIVER(cuCtxSetCurrent)(green.context));
  meetOn(nullptr, green.multiprocessors);

  int want = 100, step = 1;
  auto verify = [&] {
    for (CUcontext context : {primary, green.context})
      EXPECT_EQ(advanceIn(context), want += 3 * step);
  };
  heat(verify);
  step = 7;
  CHECK(cudaMemcpyToSymbol(stride, &step, sizeof step));
  finish();
  verify();
  return pass();
}
