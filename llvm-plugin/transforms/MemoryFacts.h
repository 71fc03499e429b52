// Facts about memory hold only until somebody writes it, and the host cannot
// see every write. So the variant tests them itself, and otherwise runs a copy
// of the kernel that does not assume them:
//
//   if (the cells hold what the facts say) { fast code } else { slow code }
//
// The two are optimized as separate kernels. The test is written last, so that
// it covers only the bytes of which the fast code has made use.

#ifndef JITSPEC_PLUGIN_MEMORYFACTS_H
#define JITSPEC_PLUGIN_MEMORYFACTS_H

#include "Facts.h"
#include "MemoryGuard.h"
#include "llvm/IR/Function.h"

namespace jitspec {

class MemoryFacts {
public:
  /// Copies \p Kernel, to which the other facts have been applied.
  MemoryFacts(llvm::Function &Kernel, const KernelInfo &Info, const Facts &F);

  /// Null if no fact about memory can be used.
  llvm::Function *slowCode() const { return Slow; }

  /// Whether Facts::Distinct holds in the fast code. Its proof may need a cell.
  bool keepsDistinct() const { return KeepsDistinct; }

  /// Folds the loads from fixed places. Unrolling brings more to light.
  bool foldLoads();

  /// Once the kernel is optimized, gives it its own copy of each table that it
  /// still indexes.
  void copyTables();

  /// Makes one kernel of the two.
  void guard();

private:
  /// Nothing unless all those bytes are known. They then count as used.
  std::optional<std::string> use(const Location &At, uint64_t Size);

  llvm::Function &Kernel;
  llvm::Function *Slow = nullptr;
  Extent Block;
  bool KeepsDistinct = true;
  std::map<Location, KnownBytes> Known; ///< By root.
  std::map<Location, Expectation> Used;
};

} // namespace jitspec

#endif
