// The imitation of cudart sits on that of the driver, as the real one does.

#ifndef JITSPEC_TEST_DOUBLE_CUDART_H
#define JITSPEC_TEST_DOUBLE_CUDART_H

#include "Entry.h"
#include <cuda_runtime_api.h>

namespace fake {

/// Gives the thread a live context.
CUresult enterContext();

/// These load on first use. The codes of the two APIs have the same numbers.
CUresult findKernel(CUfunction &Kernel, const void *Stub);
CUresult findVariable(CUdeviceptr &Address, size_t &Size, const void *Shadow);

} // namespace fake

#endif
