// One object of a link: its symbols, on the host and on the device, and the
// relocatable device code in it.

#ifndef JITSPEC_WRAPPER_LINKOBJECT_H
#define JITSPEC_WRAPPER_LINKOBJECT_H

#include "Packaging.h"
#include "Symbols.h"

namespace jitspec {

/// Clang's record of a kernel or variable to register has such a name.
inline constexpr llvm::StringLiteral EntryPrefix = ".offloading.entry.";

/// The object of a device link defines one of these for each piece of code in
/// it. Objects hold these names, so they must not change.
inline constexpr llvm::StringLiteral ClaimPrefix =
    "__jitspec_device_code_can_be_in_only_one_device_link_";

/// The object of a device link registers nothing if a later link, which has
/// taken over its code, sets its variable of this name.
inline constexpr llvm::StringLiteral SupersededPrefix = "__jitspec_superseded_";

/// An object, a member of an archive, or a shared library.
struct LinkObject {
  std::string Name;
  bool Shared = false;
  SymbolNames Host, Device;
  std::vector<DeviceCode> Codes; ///< `ld -r` can leave several for an arch.
  /// The host symbols that a device link of this object defines.
  std::vector<std::string> Claims;
  /// Why its device code cannot be linked. That matters only if it must be.
  std::string Unusable;
  /// Clang's names for host stubs of nvcc's kernels here, and the kernels'.
  std::vector<std::pair<std::string, std::string>> ForeignStubs;

  bool hasDeviceCode() const { return !Claims.empty(); }
  bool isByNvcc() const;
  /// Whether its host code has kernels or variables to register.
  bool registers() const;
};

/// Gives nothing for a file of another kind.
llvm::Expected<std::optional<LinkObject>>
readLinkObject(llvm::MemoryBufferRef Buffer, const llvm::Twine &Name);

/// The names that start with \p Prefix.
inline auto startingWith(llvm::StringRef Prefix,
                         llvm::ArrayRef<std::string> Names) {
  return llvm::to_vector_of<llvm::StringRef>(llvm::make_filter_range(
      Names, [&](llvm::StringRef Name) { return Name.starts_with(Prefix); }));
}

} // namespace jitspec

#endif
