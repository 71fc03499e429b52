// The one place where a module's device variables live on GPUs of one arch: the
// embedded SASS if it fits, else a module compiled from bitcode, else the
// embedded PTX. It is chosen when first needed, and never changes.

#ifndef JITSPEC_LAUNCH_HOME_H
#define JITSPEC_LAUNCH_HOME_H

#include "Driver.h"
#include "KernelRecords.h"
#include "Order.h"
#include "StandIn.h"
#include <map>

namespace jitspec {

class Module;

class Home {
public:
  Home(Module &Owner, Arch GPU, Services &Support);

  bool sassFits() const { return SassFits; }
  bool ptxFits() const { return PtxFits; }
  /// The bitcode for this GPU, or null.
  const BitcodeImage *bitcode() const { return Bitcode ? &*Bitcode : nullptr; }
  /// What that says of a kernel.
  std::optional<KernelInfo> kernel(llvm::StringRef Name) {
    return Bitcode ? Records.find(*Bitcode, Name) : std::nullopt;
  }

  /// What to give cudart for a kernel when no SASS fits, in the current
  /// context. Null stands for the embedded code. May wait for the compiler.
  const void *genericKernel(const KernelInfo &Kernel);

  /// The same for a variable.
  const void *variable(llvm::StringRef Name);

  /// Where \p Names are in the current context. \p Kernel is a generic kernel
  /// of this module that uses them.
  llvm::Expected<std::vector<uint64_t>>
  addresses(llvm::ArrayRef<std::string> Names, CUfunction Kernel);

  /// Compiles and loads everything, as cudart does under eager loading.
  void loadEagerly();

  /// The cudart handle of the compiled home; null if the home is embedded.
  void **compiledHandle();

  /// A kernel for which every call fails as if there were no image.
  const void *deadEnd();

  /// Binds \p Code to this home's variables and registers it.
  llvm::Expected<std::unique_ptr<StandIn>>
  makeStandIn(CompiledCode Code, const std::string &Kernel,
              llvm::ArrayRef<uint64_t> Addresses);

  void release();

private:
  enum class Place : uint8_t { Undecided, Embedded, Compiled };

  std::optional<BitcodeImage> openImages();
  std::shared_ptr<Order> order(Unit What, const std::string &Kernel = "");
  const StandIn *settle(Unit What, std::shared_ptr<Order> Placed = nullptr);
  const void *separateKernel(const KernelInfo &Kernel, CompiledCode Code);
  const void *giveUp(const KernelInfo &Kernel, const std::string &Why);
  void warn(const std::string &Why, bool PtxRuns) const;
  Image asImage(const CompiledCode &Code) const;

  Module &Owner;
  const Arch GPU;
  Services &Support;
  bool SassFits = false, PtxFits = false;
  std::optional<BitcodeImage> Bitcode;
  KernelRecords Records;

  std::mutex SettleMutex;
  std::atomic<Place> Where = Place::Undecided;
  // Both are set before Where says so.
  std::unique_ptr<StandIn> Compiled;
  bool HoldsAllKernels = false;

  std::mutex KernelsMutex;
  std::map<std::pair<std::string, std::vector<uint64_t>>,
           std::unique_ptr<StandIn>>
      Kernels;
  std::unique_ptr<StandIn> DeadEnd;
};

} // namespace jitspec

#endif
