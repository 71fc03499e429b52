// A cooperative grid sized by the occupancy query still fits and synchronizes
// when hot, although unrolling may give a variant more registers.
//
// REQUIRES: gpu
// RUN: %check cooperative

#include "blend.h"
#include "check.h"
#include <cooperative_groups.h>

constexpr unsigned Threads = 256;

__global__ void smooth(unsigned *cells, unsigned seed, unsigned taps) {
  auto grid = cooperative_groups::this_grid();
  unsigned i = grid.thread_rank();
  cells[i] = i * seed;
  grid.sync();
  unsigned value = blend(cells + i, taps);
  grid.sync();
  cells[i] = value;
}

int main() {
  int perSm, sms;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, smooth, Threads,
                                                      0));
  CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  unsigned blocks = perSm * sms, n = blocks * Threads, seed = 5, taps = MaxTaps;
  unsigned padded = n + MaxTaps * Gap, *cells = deviceZeros<unsigned>(padded);
  auto launch = [&](unsigned grid) {
    void *args[] = {&cells, &seed, &taps};
    return cudaLaunchCooperativeKernel((void *)smooth, grid, Threads, args);
  };
  auto verify = [&] {
    auto in = tabulate<unsigned>(n, [&](unsigned i) { return i * seed; });
    in.resize(padded);
    auto want = [&](unsigned i) { return blend(&in[i], taps); };
    EXPECT_EQ(toHost(cells, n), tabulate<unsigned>(n, want));
  };

  heat([&] { CHECK(launch(blocks)); });
  verify();
  seed = 9, taps = 3;
  CHECK(launch(blocks));
  verify();
  EXPECT_EQ(launch(blocks + sms), cudaErrorCooperativeLaunchTooLarge);
  return pass();
}
