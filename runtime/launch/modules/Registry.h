// The modules that the program has registered with cudart. Registration runs
// before main, so it only appends; a look-up indexes what is new.

#ifndef JITSPEC_LAUNCH_REGISTRY_H
#define JITSPEC_LAUNCH_REGISTRY_H

#include "Module.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace jitspec {

class Registry {
public:
  struct Definition {
    std::shared_ptr<Module> Owner;
    Module::Symbol Symbol;
  };

  void add(const Cudart &Runtime, void **Handle, const void *Wrapper);
  void addSymbol(void **Handle, Module::Symbol Symbol);
  std::shared_ptr<Module> remove(void **Handle);
  std::shared_ptr<Module> module(void **Handle);
  std::vector<std::shared_ptr<Module>> modules();
  std::vector<std::string> kernelNames();

  /// In the order of registration. A template can have several.
  llvm::SmallVector<Definition, 1> find(const Cudart &Runtime,
                                        const void *Host);

  /// Makes a stand-in or a cudaKernel_t another name of the kernel \p Stub.
  void addAlias(const void *Alias, const void *Stub, bool IsStandIn);
  void removeAlias(const void *Alias);
  /// The program's own name for a stand-in; anything else is returned as it is.
  const void *original(const void *Handle);

  /// What cudaKernelSetAttributeForDevice has set. The handle that it was given
  /// may be of other code than the device will run.
  struct DeviceAttributes {
    uint64_t Changes = 0;
    std::map<cudaFuncAttribute, int> Values;
  };
  void setDeviceAttribute(const void *Stub, int Device, cudaFuncAttribute Name,
                          int Value);
  DeviceAttributes deviceAttributes(const void *Stub, int Device);

  /// Makes every thread drop what it has looked up.
  void invalidate() { ++Generation; }
  uint64_t generation() const {
    return Generation.load(std::memory_order_acquire);
  }

private:
  struct Place {
    Module *Owner;
    size_t Index;
  };
  struct Alias {
    const void *Stub;
    bool IsStandIn;
  };
  using ModuleList = std::vector<std::shared_ptr<Module>>;
  bool isIndexed(ModuleList::const_reverse_iterator At) const;
  void updateIndex();
  void unindex(const Module &M);

  std::atomic<uint64_t> Generation = 0;
  std::mutex Mutex;
  ModuleList Modules;
  llvm::DenseMap<const void *, llvm::SmallVector<Place, 1>> Index;
  size_t Indexed = 0; ///< How many of the first modules are in the index.
  llvm::DenseMap<const void *, Alias> Aliases;
  llvm::DenseMap<std::pair<const void *, int>, DeviceAttributes> Attributes;
};

} // namespace jitspec

#endif
