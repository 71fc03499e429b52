"""Prints random kernels that are free of races and of undefined behaviour.

Usage: generate.py SEED COUNT
"""

import random
import sys

PRELUDE = """
#include "Signature.h"
#include <__clang_cuda_builtin_vars.h>
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
__device__ unsigned State[MaxThreads];
__attribute__((constant)) unsigned Table[4] = {3, 1, 4, 1};
static __device__ const unsigned Primes[4] = {2, 3, 5, 7};
static __device__ unsigned byValue(Params Q, unsigned I) {
  return Q.Dims[I % 3] * 5u + Q.On;
}
__attribute__((noinline)) __device__ unsigned byReference(const Params &Q) {
  return Q.Count * 3u + Q.Small;
}
template <class F> __device__ unsigned apply(F Body, unsigned V) {
  return Body(V);
}
"""

OPENING = """
  unsigned T = threadIdx.y * blockDim.x + threadIdx.x;
  unsigned Threads = blockDim.x * blockDim.y;
  unsigned Id = (blockIdx.y * gridDim.x + blockIdx.x) * Threads + T;
  unsigned V = Id, W = 1, I = 0;
  __shared__ unsigned Tile[MaxBlock];
"""

LEAVES = """V W I Id N A B B>>32 Flag P.Count P.On P.Small P.Dims[1] threadIdx.x
    blockIdx.x blockIdx.y blockDim.x gridDim.x gridDim.y Primes[V%4] 1 7 1000
    In[Id*Slots] In[Id*Slots+1] Maybe?Maybe[Id*Slots]:9 (int)(X*3.5f+N)
    (int)(P.Scale/3*X) (long)In&15""".split()
RARE_LEAVES = """Table[1] Table[V%4] State[Id] byValue(P,V) byReference(P)
    P.Dims[I%3] P.Extra[Id*Slots+2] Out[Id*Slots+1]""".split()


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.leaves = LEAVES + rng.sample(RARE_LEAVES, 2) * 3
        self.stores = ["Out[Id*Slots+{}]"] * 3 + rng.sample(
            ["P.Extra[Id*Slots+{}]", "State[Id]", "P.Small", "V", "W"], 2
        )

    def value(self, depth=2):
        if depth == 0:
            return f"(unsigned)({self.rng.choice(self.leaves)})"
        a, b = self.value(depth - 1), self.value(self.rng.randrange(depth))
        return self.rng.choice(
            [f"({a} {op} {b})" for op in "+-*^&|"]
            + [
                f"({a} / ({b} | 1))",
                f"({a} % ({b} % 64 + 1))",
                f"({a} << ({b} & 31))",
                f"(unsigned)((int){a} {self.rng.choice('/%')} ((N & 63) + 1))",
                f"({a} {self.rng.choice('/%')} ((A & 12) + 4))",
                f"((int){a} < (int){b} ? V : W)",
                f"apply([=](unsigned V) {{ return {a}; }}, {b})",
                f"apply([&](unsigned V) {{ return {a}; }}, {b})",
            ]
        )

    def statement(self, depth):
        kind = self.rng.randrange(6 if depth else 3)
        if kind == 0:
            return f"{self.rng.choice('VW')} += {self.value()};"
        if kind < 3:
            place = self.rng.choice(self.stores).format(self.rng.randrange(4))
            return f"{place} = {self.value()};"
        body = " ".join(self.statement(depth - 1) for _ in range(2))
        if kind == 3:
            bound = self.rng.choice(["N % 9", "P.Count % 5", "A % 4", "3"])
            return f"for (int I = 0; I < (int)({bound}); ++I) {{ {body} }}"
        test = self.rng.choice(["Flag", "P.On", "(int)Id < N", self.value(1) + " & 1"])
        return f"if ({test}) {{ {body} }} else {{ {self.statement(0)} }}"

    def exchange(self):
        return (
            "Tile[T] = V; __syncthreads(); W += Tile[(T + 1) % Threads];"
            " __syncthreads();"
        )

    def text(self, name):
        lines = [self.statement(2) for _ in range(4)]
        shape = self.rng.randrange(4)
        if shape == 0:
            lines.insert(self.rng.randrange(4), self.exchange())
        elif shape == 1:
            lines.insert(0, "if ((int)Id >= N) return;")
        lines.append("Out[Id*Slots+3] += V ^ W;")
        head = f'extern "C" __attribute__((global)) void {name}(KERNEL_PARAMETERS)'
        return head + " {" + OPENING + "".join(f"  {x}\n" for x in lines) + "}"


if __name__ == "__main__":
    generator = random.Random(int(sys.argv[1]))
    print(PRELUDE)
    for index in range(int(sys.argv[2])):
        print(Kernel(generator).text(f"kernel{index}"))
