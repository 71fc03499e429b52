// Finds and reads the files of a link, as the host linker will.

#ifndef JITSPEC_WRAPPER_LINKINPUTS_H
#define JITSPEC_WRAPPER_LINKINPUTS_H

#include "Archives.h"
#include "WrapperArgs.h"

namespace jitspec {

struct LinkInputs {
  std::vector<LinkInput> Files; ///< In the order of the link.
  /// The host symbols that options and linker scripts ask for.
  std::vector<std::string> Required;
};

/// \p MoreFolders are searched after those of the command line. Files that are
/// missing are left for the host linker to complain of, if it is going to run.
llvm::Expected<LinkInputs>
readLinkInputs(const WrapperArgs &Args,
               llvm::ArrayRef<std::string> MoreFolders);

} // namespace jitspec

#endif
