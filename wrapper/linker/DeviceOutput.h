// From the selected objects to what a device link gives.

#ifndef JITSPEC_WRAPPER_DEVICEOUTPUT_H
#define JITSPEC_WRAPPER_DEVICEOUTPUT_H

#include "Files.h"
#include "Selection.h"
#include "Toolkit.h"

namespace jitspec {

inline constexpr llvm::StringLiteral ProgramName = "jitspec-linker-wrapper";

/// Links the device code of each arch, and prints its warnings. A dry run gives
/// no code.
llvm::Expected<std::vector<DeviceCode>> linkAllArchs(const Selection &Selected,
                                                     const WrapperArgs &Args,
                                                     const Toolkit &Kit,
                                                     Intermediates &Files);

/// Returns the path of the object that holds and registers \p Codes. For
/// \p RuntimePath see Registration.h.
llvm::Expected<std::string>
writeRegistration(llvm::ArrayRef<DeviceCode> Codes, const Selection &Selected,
                  const WrapperArgs &Args, Intermediates &Files,
                  std::optional<std::string> RuntimePath = std::nullopt);

} // namespace jitspec

#endif
