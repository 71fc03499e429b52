// A loaded variant, launched through the driver. It accepts no launch that the
// generic kernel would refuse. When it declines one, nothing has happened and
// no error is pending, so the caller just launches the generic kernel through
// cudart, which gives the stock build's answer.

#ifndef JITSPEC_GPU_VARIANT_H
#define JITSPEC_GPU_VARIANT_H

#include "Prototype.h"
#include "Request.h"

namespace jitspec {

class Variant {
public:
  /// Waits for every running kernel.
  static llvm::Expected<std::unique_ptr<Variant>>
  load(const Prototype &Original, CompiledCode Code, const std::string &Kernel,
       llvm::ArrayRef<uint64_t> Addresses, std::string Key);

  /// Wraps a function that is loaded already.
  Variant(const Prototype &Original, CUfunction Function)
      : Original(Original), Function(Function) {}

  /// Its launch could then fault, or wait for the GPU and take memory for good.
  bool outgrowsStack() const;
  bool accepts(const Launch &L);
  bool launch(const Launch &L);

  /// Its context must be current, and nothing may use it any more.
  void unload();

  /// The grid and block with which its function does the work of \p L.
  Extent grid(const Launch &L) const {
    return Rule.changesLaunch() ? Rule.grid(L.Grid) : L.Grid;
  }
  Extent block(const Launch &L) const { return Rule.block(L.Block); }
  bool overlaps() const { return Rule.Overlaps; }
  CUfunction function() const { return Function; }
  const std::string &key() const { return Key; }

private:
  bool staysResident(const Launch &L);

  const Prototype &Original;
  CUfunction Function;
  CUmodule Module = nullptr;
  LaunchRule Rule;
  bool IsLarger = false; ///< It takes more of a multiprocessor, or sooner.
  std::atomic<uint32_t> Epoch = 0;
  /// The last block size, shared memory and the blocks per multiprocessor of
  /// the original and of this, packed so as to be read at once.
  std::atomic<uint64_t> Occupancy = 0;
  std::string Key;
};

} // namespace jitspec

#endif
