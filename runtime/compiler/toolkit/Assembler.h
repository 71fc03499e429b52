// PTX -> cubin, with ptxas or nvJitLink. Neither needs a GPU.

#ifndef JITSPEC_COMPILER_ASSEMBLER_H
#define JITSPEC_COMPILER_ASSEMBLER_H

#include "Arch.h"
#include "Settings.h"
#include "Toolkit.h"
#include <vector>

namespace jitspec {

struct AssemblyJob {
  llvm::StringRef PTX;
  Arch Target; ///< Of the SASS; see assemblyArch.
  std::vector<std::string> PtxasArgs;
  /// Link with libcudadevrt.a, which device-side launch needs.
  bool DeviceRuntime = false;
  /// More PTX or relocatable cubins to link with.
  std::vector<llvm::StringRef> Libraries;
};

struct Assembly {
  /// Empty if the PTX is left to the driver: by choice, or because `auto` found
  /// no assembler that knows the arch.
  std::string Cubin;
  std::string Assembler; ///< Its name and version.
  std::string Log;       ///< Warnings, and what -v prints.
  /// With no cubin: the assembler broke down, and Log says how.
  bool Broken = false;
};

/// An assembler chosen by name must exist and know the arch. An error carries
/// the assembler's diagnostics.
llvm::Expected<Assembly> assemble(const AssemblyJob &Job, const Toolkit &Kit,
                                  AssemblerChoice Choice);

/// Whether \p PTX calls the device runtime.
bool needsDeviceRuntime(llvm::StringRef PTX);

} // namespace jitspec

#endif
