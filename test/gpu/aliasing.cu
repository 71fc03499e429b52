// A kernel that got hot on distinct, aligned buffers stays right when its
// buffers later overlap or lose their alignment.
//
// REQUIRES: gpu
// RUN: %check aliasing

#include "check.h"

// Each thread stays inside its own row, even when the pointers are shifted.
constexpr int Threads = 32, Row = 128, Size = Threads * Row, Count = 16;

__host__ __device__ void mixRow(unsigned *out, const unsigned *in, int n) {
  for (int i = 0; i < n; ++i) {
    out[i] = in[i] * 3 + 1;
    out[i] += in[i];
  }
}

__global__ void mix(unsigned *out, const unsigned *in, int n) {
  mixRow(out + threadIdx.x * Row, in + threadIdx.x * Row, n);
}

int main() {
  const auto start = tabulate<unsigned>(Size, [](int i) { return i * 7 + 2; });
  unsigned *device[2] = {toDevice(start), toDevice(start)};
  // Reads buffer 0 and writes buffer `to`, each at an offset.
  auto verify = [&](int to, int outOffset, int inOffset) {
    std::vector<unsigned> want[2] = {start, start};
    for (int row = 0; row < Size; row += Row)
      mixRow(&want[to][row + outOffset], &want[0][row + inOffset], Count);
    copyTo(device[0], start);
    copyTo(device[1], start);
    mix<<<1, Threads>>>(device[to] + outOffset, device[0] + inOffset, Count);
    EXPECT_EQ(toHost(device[0], Size), want[0]);
    EXPECT_EQ(toHost(device[1], Size), want[1]);
  };

  // The pointers vary, but are always 256-byte aligned and in two allocations.
  int step = 0;
  heat([&] {
    ++step;
    verify(1, step % 2 * 64, step / 2 % 2 * 64);
  });
  verify(0, 0, 0); // Identical.
  verify(0, 4, 0); // Overlapping and 16-byte aligned.
  verify(0, 0, 4);
  verify(1, 1, 0); // Distinct and misaligned.
  verify(1, 0, 3);
  verify(1, 2, 2);
  verify(0, 2, 1); // Overlapping and misaligned.
  verify(1, 0, 0);
  return pass();
}
