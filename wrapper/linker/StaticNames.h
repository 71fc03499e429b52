// With relocatable device code, clang tells the statics of different files
// apart by a suffix that is made from the file's path. Cache keys hold those
// names, so a build in another folder would never hit. A link knows all its
// files, and numbers the statics of one name instead.

#ifndef JITSPEC_WRAPPER_STATICNAMES_H
#define JITSPEC_WRAPPER_STATICNAMES_H

#include "LinkObject.h"
#include <map>

namespace jitspec {

/// From clang's name of each static that the host registers, to the link's.
using StaticNames = std::map<std::string, std::string, std::less<>>;

StaticNames nameStatics(llvm::ArrayRef<const LinkObject *> Objects);

} // namespace jitspec

#endif
