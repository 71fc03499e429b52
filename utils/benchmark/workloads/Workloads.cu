// All workloads in one program, which is quicker to build than twelve.

#include "Convolution.cuh"
#include "Forall.cuh"
#include "Lookup.cuh"
#include "Matmul.cuh"
#include "Nbody.cuh"
#include "Optimizer.cuh"
#include "Permute.cuh"
#include "Pooling.cuh"
#include "Reduction.cuh"
#include "Stencil.cuh"
#include "Triad.cuh"
#include "Walk.cuh"

int main(int Argc, char **Argv) {
  const std::pair<std::string, void (*)()> Workloads[] = {
      {"stencil", stencil::run}, {"convolution", convolution::run},
      {"pooling", pooling::run}, {"optimizer", optimizer::run},
      {"permute", permute::run}, {"lookup", lookup::run},
      {"nbody", nbody::run},     {"reduction", reduction::run},
      {"forall", forall::run},   {"triad", triad::run},
      {"matmul", matmul::run},   {"walk", walk::run}};
  UseNvrtc = Argc == 3 && Argv[2] == std::string("--nvrtc");
  for (const auto &[Name, Run] : Workloads) {
    if (Argc != 2 + UseNvrtc || Name != Argv[1])
      continue;
    Run();
    std::puts("PASS");
    return 0;
  }
  std::fputs("usage: workloads NAME [--nvrtc]\n", stderr);
  return 2;
}
