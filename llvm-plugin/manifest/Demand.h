// How much it would help to know each value of a flattened kernel.

#ifndef JITSPEC_PLUGIN_DEMAND_H
#define JITSPEC_PLUGIN_DEMAND_H

#include "Manifest.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class CallBase;
class Function;
class Instruction;
class LoopInfo;
class Value;
} // namespace llvm

namespace jitspec {

struct Demand {
  enum Use : uint8_t {
    Index = 1,        ///< Goes into the offset of an address.
    Dereferenced = 2, ///< Is an address, whatever its type.
    Handle = 4,       ///< Names a texture or a surface.
  };

  uint32_t Weight = 0;
  uint8_t Roles = 0; ///< A bit for each Role.
  uint8_t Uses = 0;

  /// Returns whether that added anything.
  bool merge(const Demand &Other);
};

class DemandAnalysis {
public:
  DemandAnalysis(const llvm::Function &Kernel, const llvm::LoopInfo &Loops);
  Demand of(const llvm::Value &V) const { return Demands.lookup(&V); }

private:
  void findData(const llvm::Function &Kernel);
  void seed(const llvm::Instruction &I, const llvm::LoopInfo &Loops);
  void seedCall(const llvm::CallBase &Call, uint32_t Scale);
  void propagate(const llvm::Instruction &I);
  void add(const llvm::Value *V, Demand D);

  /// What depends on memory, and so stays unknown whatever the facts.
  llvm::DenseSet<const llvm::Value *> Data;
  llvm::DenseMap<const llvm::Value *, Demand> Demands;
  std::vector<const llvm::Instruction *> Pending;
};

} // namespace jitspec

#endif
