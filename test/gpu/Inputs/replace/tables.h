// Variables that both the program and a body define, by including this.
#pragma once

static __device__ int scale = 1;
__constant__ int weights[4];
