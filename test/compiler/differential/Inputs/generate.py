"""Prints random kernels that are free of races. Their signed integers overflow.

Usage: generate.py SEED COUNT [OUTPUT]

With OUTPUT they are written there and are for a GPU: they also call CUDA's math
functions, and a list of them follows.
"""

import random
import sys
from pathlib import Path

PRELUDE = """
#include "Signature.h"
#include <__clang_cuda_builtin_vars.h>
#ifndef __device__
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#endif
__device__ unsigned State[MaxThreads];
__attribute__((constant)) unsigned Table[TableSize];
static __device__ const unsigned Primes[4] = {2, 3, 5, 7};
static __device__ unsigned byValue(Params Q, unsigned I) {
  return Q.Dims[I % 3] * 5u + Q.On;
}
__attribute__((noinline)) __device__ unsigned byReference(const Params &Q) {
  return Q.Count * 3u + Q.Small;
}
static __device__ float real(unsigned V) { return __builtin_bit_cast(float, V); }
// The payload of a NaN may differ.
static __device__ unsigned bits(float F) {
  unsigned V = __builtin_bit_cast(unsigned, F);
  return V << 1 > 0xff000000 ? 0 : V;
}
static __device__ float times(float A, float B) { return A * B; }
static __device__ unsigned slot(int Hash, int Size) {
  return Hash % Size < 0 ? Hash % Size + Size : Hash % Size;
}
static __device__ unsigned ones(unsigned V) {
  unsigned Count = 0;
  for (; V; ++Count) V &= V - 1;
  return Count;
}
static __device__ unsigned lookUp(unsigned V, unsigned Step) {
  unsigned short Own[20];
  for (unsigned I = 0; I < 20; ++I) Own[I] = I < 9 ? 0 : I * I * Step;
  return Own[V % 20];
}
static __device__ unsigned tally(unsigned V, unsigned W) {
  unsigned char Counts[7] = {};
  for (unsigned I = 0; I < 4; ++I) Counts[(V >> I) % 7] += I + 1;
  return Counts[W % 7];
}
static __device__ unsigned pair(unsigned V, unsigned W) {
  unsigned short Left[8] = {}, Right[4] = {};
  for (unsigned I = 0; I < 3; ++I) Left[V >> I & 7] += Right[W >> I & 3] += I + 1;
  return Left[W & 7] * 5 + Right[V & 3];
}
struct Row {
  unsigned Words[Slots];
};
static __device__ void swapThrough(void *A, void *B, const void *From, unsigned Id) {
  Row Kept = ((Row *)A)[Id];
  ((Row *)A)[Id] = ((const Row *)From)[Id];
  ((Row *)B)[Id] = Kept;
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
  float F = Id * 0.37f, G = X;
  __shared__ unsigned Tile[MaxBlock];
"""

LEAVES = """V W I Id N A B B>>32 Flag P.Count P.On P.Small P.Dims[1] threadIdx.x
    blockIdx.x blockIdx.y blockDim.x gridDim.x gridDim.y Primes[V%4] 1 7 1000
    In[Id*Slots] In[Id*Slots+1] Maybe?Maybe[Id*Slots]:9 (int)(X*3.5f+N)
    (int)(P.Scale/3*X) (long)In&15""".split()
RARE_LEAVES = """Table[1] Table[V%TableSize] P.Sizes[2] State[Id] byValue(P,V)
    byReference(P) ones(V) lookUp(V,77) lookUp(W,N) tally(V,W) tally(Id,N)
    pair(V,W) pair(Id,N) P.Dims[I%3] P.Extra[Id*Slots+2] Out[Id*Slots+1]""".split()


REALS = """F G X X 0.3f 1.0f (float)N (float)I (float)P.Scale real(In[Id*Slots])
    real(In[Id*Slots+1]>>9) real(Table[2])""".split()
ARITHMETIC = """A*B A*B+F G-A*B A*B+X*G times(A,X)+B A/B A*0/B A+B -A
    (float)(P.Scale*A+B) A<B?A:X (float)(A/P.Scale+B/P.Scale) (float)(A/0.7)""".split()
FUNCTIONS = """sinf(A) expf(A) logf(A) powf(A,B) sqrtf(A) B/sqrtf(A) 1/(1/A) rsqrtf(A)
    fminf(A,B) fabsf(A) ceilf(A) tanhf(A) erff(A) fmodf(A,B) __fdividef(A,B)
    __cosf(A) fmaf(A,B,X) (float)pow((double)A,P.Scale) (float)exp(P.Scale)*A
    __half2float(__half(A)*__half(X)+__half(B))""".split()


class Kernel:
    def __init__(self, rng, for_gpu):
        self.rng = rng
        self.forms = ARITHMETIC + (rng.sample(FUNCTIONS, 7) if for_gpu else [])
        self.hashes = ["slot(({} & 0xffff) * N, 1000)", "slot(({} & 255) + N, 7)"]
        if for_gpu:
            self.hashes += [
                "slot(__mul24({} & 0xffff, N), 1000)",
                "slot(({} & 0xffff) * 1103515245, 1000)",
                "(unsigned)((long long)({} * N) >> 32)",
            ]
        self.leaves = LEAVES + rng.sample(RARE_LEAVES, 2) * 3
        self.stores = ["Out[Id*Slots+{}]"] * 3 + rng.sample(
            ["P.Extra[Id*Slots+{}]", "State[Id]", "P.Small", "V", "W"], 2
        )

    def real(self, depth=2):
        if depth == 0:
            return self.rng.choice(REALS)
        parts = {"A": self.real(depth - 1), "B": self.real(self.rng.randrange(depth))}
        form = self.rng.choice(self.forms)
        return "(" + "".join(f"({parts[c]})" if c in parts else c for c in form) + ")"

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
                f"({a} / (W | 1) + {b} % (W | 1))",
                f"(unsigned)((int){a} / ~(N & 62 | 1) - (int){b} % ~(N & 62 | 1))",
                f"(unsigned)({a} * 3UL / (B | 1) + {b} % (B | 1))",
                f"(unsigned)((Id * 4097UL + {a} % 99999) * (N & 0xffff) / 7 >> 3)",
                self.rng.choice(self.hashes).format(f"(int){a}"),
                f"apply([=](unsigned V) {{ return {a}; }}, {b})",
                f"apply([&](unsigned V) {{ return {a}; }}, {b})",
            ]
        )

    def statement(self, depth):
        kind = self.rng.randrange(6 if depth else 3)
        if kind < 3 and self.rng.randrange(3) == 0:
            return (
                f"{self.rng.choice('FG')} = {self.real()}; W += bits({self.real(1)});"
            )
        if kind == 0 and self.rng.randrange(4) == 0:
            return f"swapThrough(Out, {self.rng.choice(['Out', 'P.Extra'])}, In, Id);"
        if kind == 0:
            return f"{self.rng.choice('VW')} += {self.value()};"
        if kind < 3:
            place = self.rng.choice(self.stores).format(self.rng.randrange(4))
            return f"{place} = {self.value()};"
        body = " ".join(self.statement(depth - 1) for _ in range(2))
        if kind == 3:
            bound = self.rng.choice(
                ["N % 9", "P.Count % 5", "A % 4", "P.Sizes[0] % 6", "3", "Id / 7 % 5"]
            )
            body += self.rng.choice(["", "", " if (W % 5 == 0) break;"])
            return f"for (int I = 0; I < (int)({bound}); ++I) {{ {body} }}"
        test = self.rng.choice(
            ["Flag", "P.On", "P.Sizes[1]", "(int)Id < N", self.value(1) + " & 1"]
        )
        return f"if ({test}) {{ {body} }} else {{ {self.statement(0)} }}"

    def exchange(self):
        # Some blocks would fill their tiles alike.
        value = self.rng.choice(["V", "T * N + I", "Table[T % TableSize] + blockIdx.y"])
        return (
            f"Tile[T] = {value}; __syncthreads(); W += Tile[(T + 1) % Threads];"
            " __syncthreads();"
        )

    def text(self, name):
        lines = [self.statement(2) for _ in range(4)]
        shape = self.rng.randrange(4)
        if name.endswith("Rounds"):
            end = self.rng.choice(["N", "(N + blockIdx.x / 3)"])
            lines.append(
                f"for (int I = 0; I < ({end} & 3); ++I) {{ {self.exchange()} }}"
            )
        elif shape == 0:
            lines.insert(self.rng.randrange(4), self.exchange())
        elif shape == 1:
            lines.insert(0, "if ((int)Id >= N) return;")
        elif shape == 2:
            lines.append("for (int I = 0; I < (N & 15); ++I) W = W * 3 + Table[I];")
        lines.append("Out[Id*Slots+3] += V ^ W ^ bits(F) * 3 ^ bits(G);")
        head = f'extern "C" __attribute__((global)) void {name}(KERNEL_PARAMETERS)'
        return head + " {" + OPENING + "".join(f"  {x}\n" for x in lines) + "}"


if __name__ == "__main__":
    generator = random.Random(int(sys.argv[1]))
    names = [
        f"kernel{index}{'Rounds' if index % 6 == 5 else ''}"
        for index in range(int(sys.argv[2]))
    ]
    output = sys.argv[3:]
    parts = [PRELUDE, *(Kernel(generator, bool(output)).text(name) for name in names)]
    if output:
        parts.append(f"const std::array Kernels{{{', '.join(names)}}};\n")
        Path(output[0]).write_text("\n".join(parts))
    else:
        print(*parts, sep="\n")
