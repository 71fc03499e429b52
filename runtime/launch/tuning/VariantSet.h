// Orders, loads and owns the variants of one kernel, as their contests ask.

#ifndef JITSPEC_LAUNCH_VARIANTSET_H
#define JITSPEC_LAUNCH_VARIANTSET_H

#include "Brake.h"
#include "Order.h"
#include "Tuner.h"
#include "Variant.h"
#include <map>

namespace jitspec {

/// A kernel that can have variants. What this refers to must last until its
/// variants are unloaded.
struct Subject {
  const BitcodeImage &Image;
  bool BesideSass; ///< See TunerOptions.
  KernelInfo Kernel;
  const Prototype &Original;
  CompileRequest Request;          ///< For the generic kernel.
  std::vector<uint64_t> Addresses; ///< Of the kernel's variables.
  std::string Device;              ///< The GPU's model.
};

class VariantSet {
public:
  VariantSet(Services &Support, const Subject &Target, Tuner &Policy)
      : Support(Support), Target(Target), Policy(Policy) {}

  /// Orders what a shape has earned, each from a worker of its own, as far as
  /// there are workers. Returns whether that was all.
  bool order(size_t Shape, Order::Hurry How);
  /// The same from one worker, for the next run.
  void orderAhead(size_t Shape);
  /// An order of the shape that is not done, or null.
  std::shared_ptr<Order> unfinished(size_t Shape) const;

  /// Calls its argument if code can be loaded, which waits for all kernels.
  using Gate = llvm::function_ref<bool(llvm::function_ref<void()>)>;
  /// Loads the variants that have arrived and that the contest admits. Returns
  /// what the others are waiting for, unless that is funds.
  Need receive(size_t Shape, Gate WhileIdle);
  /// The context must be current, and nothing may use the variants any more.
  void unload();

  /// Null for the generic kernel, and for a variant that is not loaded.
  Variant *get(size_t Shape, uint32_t Trial) const;

private:
  struct Slot {
    std::shared_ptr<Order> Pending;
    size_t Index = 0; ///< In that order.
    std::string CodeHash;
    std::unique_ptr<Variant> Loaded;
  };
  void place(size_t Shape, llvm::ArrayRef<uint32_t> Trials, Order::Hurry How);
  bool accept(size_t Shape, uint32_t Trial);
  void load(size_t Shape, uint32_t Trial);
  void drop(size_t Shape, uint32_t Trial, Drop Why);

  Services &Support;
  const Subject &Target;
  Tuner &Policy;
  std::map<size_t, std::map<uint32_t, Slot>> Slots; ///< By shape and trial.
};

} // namespace jitspec

#endif
