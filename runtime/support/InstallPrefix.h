// Finds jitspec's own files from the program or library that runs. The build
// tree has the layout of an install, so either can be moved.

#ifndef JITSPEC_SUPPORT_INSTALLPREFIX_H
#define JITSPEC_SUPPORT_INSTALLPREFIX_H

#include <string>

namespace jitspec {

/// The program or library that holds this code, with symbolic links resolved.
std::string ownFile();

/// The folder that holds bin/, lib/ and libexec/, as seen from a file in one of
/// the first two.
std::string installPrefix();

} // namespace jitspec

#endif
