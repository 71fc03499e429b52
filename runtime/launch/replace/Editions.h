// Chooses the edition of a kernel that a launch must, or may, run.
//
// With supplied code an edition is required: the launch waits for it, and fails
// if there is none. Direct calls to the program's own functions are only
// faster, so the original runs until such an edition can be loaded safely.

#ifndef JITSPEC_LAUNCH_EDITIONS_H
#define JITSPEC_LAUNCH_EDITIONS_H

#include "Edition.h"
#include "Replacements.h"
#include <chrono>

namespace jitspec {

class Editions : public EditionSource {
public:
  Editions(const Base &From, Replacements &Supplied)
      : From(From), Where(From.Original.Where), Supplied(Supplied) {}

  bool mayApply() const override;
  llvm::Expected<std::shared_ptr<Choice>>
  select(const Launch *L, CurrentStream *Stream) override;
  void finish(bool InContext) override;
  void unload(bool FreeCode) override;

private:
  /// The IDs of the bodies in force, then the values of the called pointers.
  using Key = llvm::SmallVector<uint64_t, 6>;
  struct Slot {
    std::mutex Mutex; ///< Held while it is made, by launches that need it.
    std::shared_ptr<Edition> Loaded;
    std::shared_ptr<Order> Ordered;
    unsigned Launches = 0;
    std::string Failure;
    std::chrono::steady_clock::time_point NextTry;
    uint64_t LastUse = 0; ///< Guarded by the table's mutex.
  };

  llvm::Error checkStrayTokens(const Launch &L) const;
  void refresh();
  void evict();
  llvm::Expected<Callee> resolve(const Field &F, uint64_t Value);
  llvm::Error order(Slot &S, llvm::ArrayRef<Replacements::Code> Bodies,
                    const Launch *L, bool Background);
  llvm::Error loadInto(Slot &S);
  llvm::Expected<std::shared_ptr<Edition>>
  required(Slot &S, llvm::ArrayRef<Replacements::Code> Bodies, const Launch *L);
  std::shared_ptr<Edition> optional(Slot &S, const Launch &L, CUstream Stream);
  std::vector<std::shared_ptr<Slot>> allSlots();

  const Base From;
  Context &Where;
  Replacements &Supplied;
  std::mutex Mutex;
  uint64_t Epoch = 0, Clock = 0;
  std::vector<Replacements::Code> Active; ///< Empty unless one concerns us.
  std::map<Key, std::shared_ptr<Slot>> Slots;
  std::vector<std::shared_ptr<Slot>> Retired;
  std::once_flag ReadFunctions;
  std::vector<uint64_t> OwnFunctions; ///< As in ModuleInfo::Functions.
};

} // namespace jitspec

#endif
