// Variants of generated kernels give the bits of the embedded SASS, with every
// knob, with default flags and with fast math.
//
// REQUIRES: gpu
// RUN: %python %S/Inputs/pairs.py --least 2000 %programs/native/generated \
// RUN:   %programs/native/generated-fast %programs/native/generated-nvcc-fast

#include "check.h"
#include <array>
#include <cuda_fp16.h>
#include <random>

#include "GeneratedKernels.h"

std::mt19937 dice;

template <class T> T oneOf(std::initializer_list<T> values) {
  return values.begin()[dice() % values.size()];
}

int drawInteger() {
  return oneOf<int>({int(dice() % 40), int(dice() % 40) << 4, int(dice()),
                     1103515245, 0x7fffff80});
}

float drawReal() {
  return oneOf({0.f, 1.f, -1.f, 2.f, 1e-40f, 1e-30f, dice() % 999 / 97.f,
                dice() % 99 / 7.f});
}

// Denormals and numbers near 1 are the ones that show a difference.
std::vector<unsigned> drawWords(size_t count) {
  return tabulate<unsigned>(count, [](size_t) {
    return oneOf<unsigned>({unsigned(dice()), unsigned(dice() >> 9),
                            unsigned(dice() >> 7) + 0x3f000000});
  });
}

// Prints a hash of the memory after each launch.
int main(int, char **argv) {
  dice.seed(std::atoi(argv[1]));
  constexpr size_t Words = MaxThreads * Slots;
  unsigned *memory = deviceZeros<unsigned>(3 * Words), *state;
  int *sizes = deviceZeros<int>(3);
  CHECK(cudaGetSymbolAddress((void **)&state, State));

  for (auto kernel : Kernels)
    for (int round = 0; round < 3; ++round) {
      unsigned *out = memory, *in = oneOf({out + Words, out + Words, out});
      Params p{drawInteger(),
               bool(dice() % 2),
               short(dice()),
               oneOf({out + 2 * Words, out + 2 * Words, out}),
               {drawInteger(), drawInteger(), drawInteger()},
               drawReal(),
               sizes};
      dim3 grid(1 + dice() % 9, 1 + dice() % 4),
          block(1 + dice() % 8, 1 + dice() % 2);
      int n = drawInteger(), a = drawInteger();
      long long b = drawInteger() * (1LL << dice() % 31);
      const unsigned *maybe = oneOf<unsigned *>({out + Words, nullptr});
      bool flag = dice() % 2;
      float x = drawReal();
      // The second launch breaks the facts about memory.
      for (int launch = 0; launch < 2; ++launch) {
        copyTo(memory, drawWords(3 * Words));
        copyTo(sizes, tabulate<int>(3, [](size_t) { return dice() % 8; }));
        CHECK(cudaMemcpyToSymbol(Table, drawWords(TableSize).data(),
                                 sizeof Table));
        kernel<<<grid, block>>>(out, in, maybe, n, a, b, flag, x, p);
        unsigned long long hash = 0;
        for (const auto &words :
             {toHost(memory, 3 * Words), toHost(state, MaxThreads)})
          for (unsigned word : words)
            hash = hash * 1000003 + word;
        const char *name;
        CHECK(cudaFuncGetName(&name, (void *)kernel));
        std::printf("%s %d %d: %llx\n", name, round, launch, hash);
      }
      CHECK(cudaMemset(state, 0, sizeof State));
    }
  return pass();
}
