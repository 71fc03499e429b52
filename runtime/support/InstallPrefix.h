// Finds jitspec's own files from the program or library that runs. The build
// tree has the layout of an install, so either can be moved.

#ifndef JITSPEC_SUPPORT_INSTALLPREFIX_H
#define JITSPEC_SUPPORT_INSTALLPREFIX_H

#include <string>

namespace jitspec {

/// The program or library that holds this code, with symbolic links resolved.
std::string ownFile();

/// The folder that holds bin/, lib/ and libexec/.
std::string installPrefix();

/// Whether this install has its own clang, and so may be far from the machine
/// that built it.
bool isSelfContained();

/// Where clang is: in the install, or else where it was for jitspec's build.
std::string llvmToolFolder();

} // namespace jitspec

#endif
