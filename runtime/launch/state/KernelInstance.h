// One of the program's kernels in one context: what cudart is to be given in
// its place, and the specializer if it can have variants.

#ifndef JITSPEC_LAUNCH_KERNELINSTANCE_H
#define JITSPEC_LAUNCH_KERNELINSTANCE_H

#include "EditionSource.h"
#include "Registry.h"

namespace jitspec {

class KernelInstance : public std::enable_shared_from_this<KernelInstance> {
public:
  KernelInstance(Context &Where,
                 llvm::SmallVector<Registry::Definition, 1> Definitions);

  /// Must precede all else. The first call loads the kernel, as a stock build's
  /// first use does, and may wait for the compiler. \p First may be null.
  void prepare(const Launch *First);

  /// The kernel with its own bodies.
  Dispatch &original() { return Original; }
  /// Null unless a launch may have to run other code than the generic kernel's.
  EditionSource *editions() {
    return Others && Others->mayApply() ? &*Others : nullptr;
  }
  /// Says why the kernel cannot run, and gives what makes cudart fail too.
  const void *refuse(llvm::Error Why);
  /// \p L has failed for want of resources. Another compiler's code may fit.
  void explainShortage(const Launch &L) const;
  const void *stub() const { return Stub; }
  bool takesArguments() const { return Info && !Info->ParamSizes.empty(); }
  bool runs(CUfunction F) const {
    return Prepared && Original.Loaded.Function == F;
  }
  bool hasOtherDefinitions() const { return Definitions.size() > 1; }
  bool isDefinedIn(const Module &M) const;

  /// cudaFuncSetAttribute has set what cudaKernelSetAttributeForDevice may have
  /// set before.
  void supersedeDeviceAttribute(cudaFuncAttribute Name, int Value);
  void addLaunches(uint64_t Count) { Launches += Count; }
  /// Both as for the Specializer. \p InContext: its context is current.
  double tally(bool InContext);
  void finish(bool InContext, bool Must);
  /// Stops using the module. Unloads its variants only if \p FreeCode.
  void unload(bool FreeCode);

private:
  void load(const Launch *First);
  void takeDeviceAttributes();
  bool chooseDefinition();
  std::optional<Decline> obstacle() const;

  void decline(Decline Why);
  bool hasStandIn() const { return Original.Handle != Stub; }

  Context &Where;
  llvm::SmallVector<Registry::Definition, 1> Definitions;
  const void *const Stub;
  std::once_flag Once;
  std::atomic<bool> Prepared = false;
  Home *Origin = nullptr;
  std::optional<KernelInfo> Info;
  Dispatch Original;
  std::unique_ptr<EditionSource> Others;
  std::optional<Decline> Declined;
  std::atomic<uint64_t> Launches = 0, AttributesTaken = 0;
  /// A bit for each attribute that one for the device no longer changes.
  std::atomic<uint64_t> SetOnFunction = 0;
};

} // namespace jitspec

#endif
