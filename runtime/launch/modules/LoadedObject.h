// A program or library in memory, and the slots through which it calls cudart.

#ifndef JITSPEC_LAUNCH_LOADEDOBJECT_H
#define JITSPEC_LAUNCH_LOADEDOBJECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>
#include <link.h>
#include <optional>

namespace jitspec {

class LoadedObject {
public:
  explicit LoadedObject(const dl_phdr_info &Info)
      : Path(Info.dlpi_name), Base(Info.dlpi_addr),
        Segments(Info.dlpi_phdr, Info.dlpi_phnum) {}

  static std::optional<LoadedObject>
  find(llvm::function_ref<bool(const LoadedObject &)> Wanted);
  static std::optional<LoadedObject> holding(const void *Address);

  llvm::StringRef fileName() const { return Path.substr(Path.rfind('/') + 1); }
  bool holds(const void *Address) const;
  /// The names of all that it imports and exports.
  llvm::StringRef dynamicStrings() const;
  /// Whether one of those holds \p Text.
  bool names(llvm::StringRef Text) const;

  struct Import {
    llvm::StringRef Name;
    void **Slot;
    /// A program without PIE has given the function an address of its own, so
    /// other objects' calls may go through the slot too.
    bool IsShared;
  };
  std::vector<Import>
  imports(llvm::function_ref<bool(llvm::StringRef)> Wanted) const;
  std::vector<Import> cudartImports() const;

  struct Change {
    void **Slot;
    void *Target;
  };
  /// Makes all of \p Changes or none. The loader must be done with the object.
  bool change(llvm::ArrayRef<Change> Changes) const;

  llvm::StringRef Path; ///< Ends with a null. Empty for the program.
  ElfW(Addr) Base;
  llvm::ArrayRef<ElfW(Phdr)> Segments;

private:
  bool covers(const ElfW(Phdr) & Segment, const void *Address) const;
  ElfW(Xword) dynamicValue(ElfW(Sxword) Tag) const;
  template <class T> const T *dynamicTable(ElfW(Sxword) Tag) const;
};

/// Repeats a search of the loaded objects only when there are new ones.
class LoadWatch {
public:
  /// Threads may run \p Search at once. None returns before one has ended.
  void ifLoaded(llvm::function_ref<void()> Search);

private:
  std::atomic<uint64_t> Seen = 0;
};

/// Much faster than StringRef::contains on a whole library.
bool hasBytes(llvm::StringRef Bytes, llvm::StringRef Text);

} // namespace jitspec

#endif
