// Runs device IR on the CPU. Blocks run one after the other; the threads of a
// block are fibers that yield at barriers.

#ifndef JITSPEC_TEST_CPUKERNEL_H
#define JITSPEC_TEST_CPUKERNEL_H

#include "Facts.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class ExecutionEngine;
class Module;
} // namespace llvm

namespace jitspec {

class CpuModule {
public:
  /// A variable of \p M that is named in \p Memory lives there instead.
  CpuModule(std::unique_ptr<llvm::Module> M,
            const llvm::StringMap<void *> &Memory);
  ~CpuModule();

  void *function(const std::string &Name) const;

private:
  std::unique_ptr<llvm::ExecutionEngine> Engine;
};

/// Calls \p Thread for every thread of a two-dimensional launch.
void runGrid(Extent Grid, Extent Block, llvm::function_ref<void()> Thread);

} // namespace jitspec

#endif
