// What code written for nvcc expects and clang's CUDA headers lack. The driver
// includes this in every CUDA file, right after those headers.

#ifndef JITSPEC_NVCC_COMPAT_H
#define JITSPEC_NVCC_COMPAT_H

#pragma clang system_header

// Clang's headers define it as nothing, which breaks `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1

// nvcc includes these, and the first has the operator new of the device.
#include <new>
#include <time.h>
#ifdef __JITSPEC_CUDA__
// It changes results: on the host, sqrt of a float becomes a float.
#include <math.h>
#endif

#include "nvcc_attributes.h"

#if __cplusplus >= 201103L
#define __JITSPEC_DEVICE __device__ inline __attribute__((always_inline))
// A template, so that a program may still define its own.
#define __JITSPEC_FALLBACK template <class = void> __JITSPEC_DEVICE
// Makes a function a better overload than one of clang's, or of the program's,
// that has the same parameters.
#define __JITSPEC_PREFERRED __attribute__((enable_if(true, "")))

#include "nvcc_atomic_builtins.h"
#include "nvcc_cache_hints.h"
#include "nvcc_device_math.h"
#include "nvcc_host_math.h"
#include "nvcc_intrinsics.h"
#include "nvcc_simd.h"
#include "nvcc_standard_library.h"
#include "nvcc_wide_atomics.h"

#undef __JITSPEC_DEVICE
#undef __JITSPEC_FALLBACK
#undef __JITSPEC_PREFERRED
#endif

// This makes cuda_runtime.h include the two headers, which is too early for
// clang's own and for the overloads above.
#ifdef __JITSPEC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include <functional>
#include <utility>
#endif

#if defined(__JITSPEC_CUDA__) && !defined(__NVCC__)
#pragma jitspec_nvcc_macro
#endif

// Shows the clang plugin each function from here on. The plugin pops this.
#pragma clang attribute __jitspec.push(__attribute__((jitspec_declared)),      \
                                       apply_to = function)
// So that the pragma takes effect before the end of an empty file.
void __jitspec_first_declaration();

#endif
