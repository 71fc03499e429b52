// Clang parses a CUDA file once for each GPU arch and then for the host. These
// passes share one file, in which a device pass notes what the others must
// know. The device passes may run at the same time, and end before the host's.

#ifndef JITSPEC_NVCC_PASSNOTES_H
#define JITSPEC_NVCC_PASSNOTES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace jitspec {

/// What tells a kernel or variable apart in every pass, though its symbol may
/// not: where its lambdas are written, and which of their kind they are.
struct Identity {
  uint64_t Place = 0;
  uint64_t Order = 0;
};

class PassNotes {
public:
  /// Without a \p Path the notes stay within this pass.
  PassNotes(std::string Path, clang::DiagnosticsEngine &Diags)
      : Path(std::move(Path)), Diags(Diags) {}

  /// Reads what other passes have added, runs \p Step, and writes what this one
  /// has added. No other pass adds anything meanwhile.
  void exchange(llvm::function_ref<void()> Step = [] {});

  void addDevicePass() { add("pass"); }
  void addSymbol(Identity Id, llvm::StringRef Symbol);
  void addDeviceFunction(uint64_t Signature);

  bool hasDevicePass() const { return HasDevicePass; }
  bool hasSymbol(llvm::StringRef Name) const { return Symbols.contains(Name); }
  bool hasDeviceFunction(uint64_t Signature) const {
    return DeviceFunctions.contains(Signature);
  }
  /// These are empty if no device pass has noted such a symbol.
  llvm::StringRef symbolByPlace(Identity Id) const {
    return ByPlace.lookup(Id.Place);
  }
  llvm::StringRef symbolByOrder(Identity Id) const {
    return ByOrder.lookup(Id.Order);
  }

private:
  void add(llvm::StringRef Line);
  void parse(llvm::StringRef Line);
  std::error_code exchangeLocked(int File, llvm::function_ref<void()> Step);

  std::string Path;
  clang::DiagnosticsEngine &Diags;
  uint64_t BytesSeen = 0;
  std::string Unwritten;

  bool HasDevicePass = false;
  llvm::StringSet<> Symbols;
  llvm::DenseMap<uint64_t, llvm::StringRef> ByPlace, ByOrder;
  llvm::DenseSet<uint64_t> DeviceFunctions;
};

} // namespace jitspec

#endif
