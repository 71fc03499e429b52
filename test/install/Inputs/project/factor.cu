__device__ int factor(int Index) { return Index + 1; }
