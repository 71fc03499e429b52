// The version of everything that jitspec stores or sends. Every earlier version
// stays readable. A format needs a new one only if an older reader, which skips
// the members that it does not know, would go wrong. docs/formats.md has each.

#ifndef JITSPEC_FORMAT_VERSIONS_H
#define JITSPEC_FORMAT_VERSIONS_H

#include "Sealed.h"

namespace jitspec {

constexpr SealedFormat ImageFormat{"JSPECBIT", 1, "bitcode image"};

// From version 2, whatever holds code also holds its launch rule.
constexpr SealedFormat EntryFormat{"JSPENTRY", 2, "cache entry"};
constexpr SealedFormat JobFormat{"JSPECJOB", 2, "worker job"};
constexpr SealedFormat ReplyFormat{"JSPECREP", 2, "worker reply"};

// From version 3, distinct pointers may rest on bounds.
constexpr SealedFormat SavedKernelFormat{"JSPKERNL", 3, "saved kernel"};

constexpr SealedFormat ToolJobFormat{"JSPTOOLJ", 1, "worker job"};
constexpr SealedFormat SourceRequestFormat{"JSPSOURC", 1, "source request"};
constexpr SealedFormat BundleOpeningFormat{"JSPBUNDL", 1, "jitspec bundle"};
constexpr SealedFormat BundleClosingFormat{"JSPBNEND", 1, "end of a bundle"};

constexpr SealedFormat StoredProfileFormat{"JSPPROFL", 1, "stored profile"};
/// Of the JSON in it. From version 2, a reason is a name and not a sentence.
/// Version 3 has more reasons, and facts about memory. Version 4 has more
/// reasons and knobs, and versions 5 to 9 more of one or the other.
constexpr uint32_t ProfileVersion = 9;

/// The buildID() of each release, the newest first.
constexpr llvm::StringLiteral ReleasedBuilds[] = {
    "0.1.0-6dfc88e808f2a700", "0.1.0-34332b7797688ba3",
    "0.1.0-a1c105470ab6b1b2", "0.1.0-a1b403557ca10637",
    "0.1.0-9a5d3fbf373f91c0", "0.1.0-061ac62b684a2009",
    "0.1.0-3c68912bfd949a71", "0.1.0-2531e0febf2d2c1d",
    "0.1.0-b73110f913bb3421"};

} // namespace jitspec

#endif
