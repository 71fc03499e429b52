// Reads the files of a link: their symbols, on the host and on the device, and
// the relocatable device code in them.

#ifndef JITSPEC_WRAPPER_LINKINPUTS_H
#define JITSPEC_WRAPPER_LINKINPUTS_H

#include "Packaging.h"
#include "WrapperArgs.h"

namespace jitspec {

struct SymbolNames {
  std::vector<std::string> Defined;
  std::vector<std::string> Needed; ///< A weak reference needs nothing.
};

/// An object, a member of an archive, or a shared library.
struct LinkObject {
  std::string Name;
  bool Shared = false;
  SymbolNames Host, Device;
  std::vector<DeviceCode> Codes; ///< `ld -r` can leave several for an arch.
};

struct LinkInput {
  std::vector<LinkObject> Objects;
  bool Lazy = false; ///< An archive, whose members are linked only if needed.
};

/// In command-line order. Files that are missing or of another kind, such as
/// linker scripts, are left for the host linker to deal with.
llvm::Expected<std::vector<LinkInput>> readLinkInputs(const WrapperArgs &Args);

} // namespace jitspec

#endif
