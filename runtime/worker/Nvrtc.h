// CUDA source -> cubin, through the toolkit's NVRTC, which is loaded on demand.

#ifndef JITSPEC_WORKER_NVRTC_H
#define JITSPEC_WORKER_NVRTC_H

#include "SourceRequest.h"
#include "Toolkit.h"

namespace jitspec {

/// An error carries the compiler's log.
llvm::Expected<Entry> compileWithNvrtc(const SourceRequest &Request,
                                       const Toolkit &Kit);

} // namespace jitspec

#endif
