#include "Prototype.h"
#include "CudaVersion.h"
#include "llvm/ADT/Hashing.h"

namespace jitspec {

static constexpr CUfunction_attribute Settable[] = {
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
    CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
    CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
    CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
    CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
    CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
    CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
    CUfunction_attribute(SharedMemoryMode::InDriver)};

/// Those of them that the driver knows.
static llvm::ArrayRef<CUfunction_attribute> settable() {
  static const bool LacksLast = [] {
    int Version = 0;
    driver().DriverGetVersion(&Version);
    return CudaVersion{unsigned(Version)} < SharedMemoryMode::Since;
  }();
  return llvm::ArrayRef(Settable).drop_back(LacksLast);
}

void Prototype::load(CUfunction Generic, int SMs) {
  Function = Generic;
  Multiprocessors = SMs;
  driver().FuncLoad(Function);
  driver().FuncGetAttribute(&MaxThreads,
                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, Function);
  driver().FuncGetAttribute(&Registers, CU_FUNC_ATTRIBUTE_NUM_REGS, Function);
  driver().FuncGetAttribute(&SharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                            Function);
}

void Prototype::compareAttributes() {
  std::array<int, std::size(Settable)> Values{};
  for (auto [Value, Name] : llvm::zip(Values, settable()))
    driver().FuncGetAttribute(&Value, Name, Function);
  // The epoch first: a thread that sees the new hash must also see that.
  if (size_t Hash = llvm::hash_combine_range(Values); AttributesHash != Hash) {
    ++Epoch;
    AttributesHash = Hash;
  }
}

bool Prototype::copyTo(CUfunction Other, AttributeSetter Set) const {
  const Driver &D = driver();
  for (CUfunction_attribute Name : settable()) {
    int Wanted = 0, Present = 0;
    if (D.FuncGetAttribute(&Wanted, Name, Function) == CUDA_SUCCESS &&
        D.FuncGetAttribute(&Present, Name, Other) == CUDA_SUCCESS &&
        Wanted != Present &&
        !(Set ? Set(Name, Wanted)
              : D.FuncSetAttribute(Other, Name, Wanted) == CUDA_SUCCESS))
      return false;
  }
  return Other == Function || Epoch == 1 ||
         D.FuncSetCacheConfig(Other, CacheConfig) == CUDA_SUCCESS;
}

} // namespace jitspec
