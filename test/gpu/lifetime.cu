// Kernels run from a global constructor and from an exit handler, and the
// program never notices the worker, whatever it does about its children.
//
// REQUIRES: gpu
// RUN: %check lifetime

#include "check.h"
#include <csignal>
#include <sys/wait.h>

// Its file is linked first, and so registered before this one's constructors.
void step(int times);

struct Early {
  Early() { step(2); }
} early;

volatile std::sig_atomic_t signals;

int main() {
  std::atexit([] {
    step(5);
    pass();
  });

  std::signal(SIGCHLD, [](int) { signals = 1; });
  heat([] { step(3); });
  EXPECT_EQ(signals, 0);
  EXPECT(waitpid(-1, nullptr, WNOHANG) == -1 && errno == ECHILD);

  std::signal(SIGCHLD, SIG_IGN);
  heat([] { step(4); });
}
