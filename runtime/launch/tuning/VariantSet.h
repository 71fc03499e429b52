// Orders and loads the variants of one shape. Its owner says when.

#ifndef JITSPEC_LAUNCH_VARIANTSET_H
#define JITSPEC_LAUNCH_VARIANTSET_H

#include "Order.h"
#include "Profile.h"
#include "Variant.h"

namespace jitspec {

class VariantSet {
public:
  explicit VariantSet(const Shape &S) : Variants(S.Trials.size()) {}

  /// Orders what \p S still needs, as variations of the request \p Generic.
  /// Returns false if that is nothing.
  bool order(Services &Support, const BitcodeImage &Image,
             const CompileRequest &Generic, const Shape &S, bool Background);
  /// Null unless there is an order that has not been loaded.
  const std::shared_ptr<Order> &pending() const { return Pending; }
  /// Of an order that is done: whether load() would touch the GPU.
  bool hasCodeToLoad() const;

  struct Report {
    uint64_t CompileMicroseconds = 0;
    std::vector<std::pair<uint32_t, Drop>> Dropped; ///< By trial.
  };
  /// The order must be done. Waits for every running kernel.
  Report load(const Prototype &Original, llvm::ArrayRef<uint64_t> Addresses);
  /// The context must be current, and nothing may use the variants any more.
  void unload();

  /// Null for the generic kernel, and for a variant that is not loaded.
  Variant *operator[](uint32_t Trial) const { return Variants[Trial].get(); }

private:
  std::optional<Drop> loadOne(size_t Index, const Prototype &Original,
                              llvm::ArrayRef<uint64_t> Addresses);

  std::shared_ptr<Order> Pending;
  std::vector<uint32_t> Trials; ///< What each request of the order is for.
  std::vector<std::unique_ptr<Variant>> Variants; ///< By trial.
};

} // namespace jitspec

#endif
