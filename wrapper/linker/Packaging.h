// The two containers that device code travels in: the fatbinary, which CUDA
// loads, and LLVM's offload binary, which carries it from a compile to a link.

#ifndef JITSPEC_WRAPPER_PACKAGING_H
#define JITSPEC_WRAPPER_PACKAGING_H

#include "Manifest.h"

namespace llvm::object {
class OffloadBinary;
} // namespace llvm::object

namespace jitspec {

/// Device code for one arch. A form that it does not have is empty.
struct DeviceCode {
  Arch Target;
  CodegenFlags Flags;
  bool WantsPtx = false;
  std::string Bitcode, Ptx, Sass;
  /// If not, the code is only for the JIT, on the GPUs that have no SASS.
  bool WantsSass = true;
};

/// Both routes end here. The bitcode must be prepared for embedding.
llvm::Expected<std::string> makeFatbinary(llvm::ArrayRef<DeviceCode> Codes);

/// Holds the bitcode and all that a link needs to finish the compile.
std::string packageForLink(llvm::ArrayRef<DeviceCode> Codes);

/// Also reads what stock clang packages, where Sass is a relocatable cubin.
llvm::Expected<DeviceCode> unpackage(const llvm::object::OffloadBinary &Binary);

} // namespace jitspec

#endif
