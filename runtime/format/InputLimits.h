// Bounds on what is read, far above real use, so that a damaged or hostile file
// is refused at once and not by running out of memory. docs/formats.md lists
// these with the limits of the cache and the compiler.

#ifndef JITSPEC_FORMAT_INPUTLIMITS_H
#define JITSPEC_FORMAT_INPUTLIMITS_H

#include "Errors.h"

namespace jitspec {

constexpr uint64_t MaxImagesPerFatbinary = 4096;
constexpr uint64_t MaxBitcodeImageSize = uint64_t(256) << 20;
constexpr uint64_t MaxBitcodeSize = uint64_t(512) << 20; ///< Decompressed.
constexpr uint64_t MaxKernelsPerModule = 250'000;
constexpr uint64_t MaxJsonValues = 1'000'000;

/// "<What> is above the limit of <Limit> <Unit>".
inline llvm::Error aboveLimit(const llvm::Twine &What, uint64_t Limit,
                              llvm::StringRef Unit) {
  return makeError(What + " is above the limit of " + llvm::Twine(Limit) + " " +
                   Unit);
}

} // namespace jitspec

#endif
