// Each context has device variables of its own, and variants that are bound to
// them, also when a new context takes the place of a destroyed one.
//
// REQUIRES: gpu
// RUN: %check contexts

#include "counter.h"

struct Context {
  CUcontext handle;
  int want = 100, step;

  explicit Context(int step, bool primary = false) : step(step) {
    CHECK_DRIVER(primary ? DRIVER(cuDevicePrimaryCtxRetain)(&handle, 0)
                         : DRIVER(cuCtxCreate)(&handle, nullptr, 0, 0));
    CHECK_DRIVER(DRIVER(cuCtxSetCurrent)(handle));
    CHECK(cudaMemcpyToSymbol(stride, &step, sizeof step));
  }

  void verify() { EXPECT_EQ(advanceIn(handle), want += 3 * step); }
};

int main() {
  CHECK_DRIVER(DRIVER(cuInit)(0));
  Context own(2), primary(5, true);
  heat([&] { own.verify(), primary.verify(); });

  CHECK_DRIVER(DRIVER(cuCtxDestroy)(own.handle));
  Context successor(7);
  successor.verify(), primary.verify(), successor.verify();

  // No cudart call tells of this reset, and the handle stays the same.
  CHECK_DRIVER(DRIVER(cuDevicePrimaryCtxReset)(0));
  Context again(9, true);
  again.verify(), successor.verify(), again.verify();
  return pass();
}
