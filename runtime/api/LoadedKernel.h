// A saved kernel in use. It needs the driver and nothing else.

#ifndef JITSPEC_API_LOADEDKERNEL_H
#define JITSPEC_API_LOADEDKERNEL_H

#include "Driver.h"
#include "SavedKernel.h"
#include "jitspec/jitspec.h"
#include <mutex>

namespace jitspec {

/// Safe to use from many threads.
class LoadedKernel {
public:
  explicit LoadedKernel(SavedKernel Saved);
  LoadedKernel(const LoadedKernel &) = delete;
  ~LoadedKernel();

  const jitspec_kernel_info &info() const { return Info; }
  const LaunchRule &rule() const { return Saved.Rule; }

  llvm::Error bind(llvm::StringRef Variable, CUdeviceptr Address, size_t Size);
  /// Into the current context, which must stay the same from then on.
  llvm::Expected<CUfunction> load();
  /// The guard. Gives the grid to launch with.
  llvm::Expected<Extent> check(const jitspec_launch &Launch);

private:
  llvm::Error checkBindings() const;
  llvm::Error checkDevice() const;
  llvm::Error checkArguments(const jitspec_launch &Launch) const;
  llvm::Error checkAllocations(void **Arguments) const;
  llvm::Error checkDistinct(const jitspec_launch &Launch) const;
  llvm::Error checkConstants(CUstream Stream);
  llvm::Error wrongFacts(const llvm::Twine &Instead) const;

  SavedKernel Saved;
  KernelInterface Interface;

  std::string ArchText, FactsText;
  std::vector<const char *> Names;
  std::vector<size_t> Sizes;
  jitspec_kernel_info Info;

  std::mutex Mutex;
  std::vector<uint64_t> Addresses;
  CUmodule Module = nullptr;
  CUfunction Function = nullptr;
  uint64_t ContextID = 0;
};

} // namespace jitspec

#endif
