// The first launch of a one-line kernel.

#include "Probe.cuh"

__global__ void increment(int *Data) { ++Data[threadIdx.x]; }

int main() { return timeFirstResult((void *)increment, 32, 1); }
