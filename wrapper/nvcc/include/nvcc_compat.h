// What code written for nvcc expects and clang's CUDA headers lack. The driver
// includes this in every CUDA file, right after those headers.

#ifndef JITSPEC_NVCC_COMPAT_H
#define JITSPEC_NVCC_COMPAT_H

#pragma clang system_header

// nvcc includes these, and the first has the operator new of the device.
#include <new>
#include <time.h>

// The pass plugin gives this section its meaning.
#undef __managed__
#define __managed__ __attribute__((device, section("jitspec_managed")))

#undef __shared__
#define __shared__ __attribute__((shared, jitspec_not_constructed))

#if __cplusplus >= 201103L
#include "nvcc_cache_hints.h"
#include "nvcc_host_math.h"
#endif

#endif
