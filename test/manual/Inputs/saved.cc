#include "examples.h"
#include <cuda_runtime_api.h>

int main() {
  void *Data;
  return cudaMalloc(&Data, sizeof(int)) || !saveTriple("triple") ||
         !runSaved("triple", static_cast<int *>(Data));
}
