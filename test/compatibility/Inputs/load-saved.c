// Launches v1.kernel rightly and wrongly, and prints what goes wrong.

#include <cuda_runtime_api.h>
#include <jitspec/jitspec.h>
#include <stdio.h>

static jitspec_status show(jitspec_status Status) {
  if (Status)
    fprintf(stderr, "%s\n", jitspec_last_error());
  return Status;
}

int main(int Count, char **Arguments) {
  jitspec_kernel *Kernel;
  int *Memory, Weights[2] = {0, 41};
  void *Parameters[] = {&Memory};
  jitspec_launch Launch = {{1, 1, 1}, {1, 1, 1}, Parameters, 0, NULL};
  if (cudaMalloc((void **)&Memory, 64) ||
      show(jitspec_kernel_open(Arguments[Count - 1], &Kernel)) ||
      show(jitspec_kernel_load(Kernel, NULL)) != JITSPEC_ERROR_INVALID_ARGUMENT)
    return 1;

  cudaMemcpy(Memory + 2, Weights, sizeof(Weights), cudaMemcpyHostToDevice);
  if (show(jitspec_kernel_bind(Kernel, "Counter", Memory + 1, sizeof(int))) ||
      show(jitspec_kernel_bind(Kernel, "Weights", Memory + 2,
                               sizeof(Weights))) ||
      show(jitspec_kernel_launch(Kernel, &Launch)))
    return 1;

  Launch.block[0] = 2;
  int Refused =
      show(jitspec_kernel_launch(Kernel, &Launch)) == JITSPEC_ERROR_WRONG_FACTS;
  Launch.block[0] = 1;
  ++Weights[1];
  cudaMemcpy(Memory + 2, Weights, sizeof(Weights), cudaMemcpyHostToDevice);
  Refused +=
      show(jitspec_kernel_launch(Kernel, &Launch)) == JITSPEC_ERROR_WRONG_FACTS;
  jitspec_kernel_close(Kernel);
  return Refused != 2;
}
