// The two assemblers behind Assembler.h.

#ifndef JITSPEC_COMPILER_ASSEMBLERS_H
#define JITSPEC_COMPILER_ASSEMBLERS_H

#include "Assembler.h"

namespace jitspec {

// Each gives no cubin, and the reason as its log, if it is too old for the job
// or breaks down. An error is its verdict on the code.
llvm::Expected<Assembly> runPtxas(const AssemblyJob &Job, const Toolkit &Kit);
llvm::Expected<Assembly> runNvJitLink(const AssemblyJob &Job,
                                      const Toolkit &Kit);

} // namespace jitspec

#endif
