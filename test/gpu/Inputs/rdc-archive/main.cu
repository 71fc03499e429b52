#include "check.h"
#include "shared.h"

int main() {
  constexpr unsigned N = 64;
  unsigned *out = deviceZeros<unsigned>(N), launches = 0, base = 1;
  auto verify = [&](unsigned weight) {
    apply<<<1, N>>>(out, weight);
    ++launches;
    auto want = [&](unsigned i) { return i * weight + base; };
    EXPECT_EQ(toHost(out, N), tabulate<unsigned>(N, want));
  };

  heat([&] { verify(3); });
  verify(8);
  base = 500;
  CHECK(cudaMemcpyToSymbol(offset, &base, sizeof base));
  verify(3);

  unsigned counted;
  CHECK(cudaMemcpyFromSymbol(&counted, calls, sizeof counted));
  EXPECT_EQ(counted, 10 + launches * N);
  return pass();
}
