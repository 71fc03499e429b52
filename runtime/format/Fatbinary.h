// NVIDIA's container of device code, with one more kind of image: bitcode.

#ifndef JITSPEC_FORMAT_FATBINARY_H
#define JITSPEC_FORMAT_FATBINARY_H

#include "Arch.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace jitspec {

/// The values are those of the file. The driver ignores the private kind.
enum class ImageKind : uint16_t { PTX = 1, SASS = 2, Bitcode = 0x4c42 };

/// "ptx", "sass", "bitcode" or "unknown".
llvm::StringRef imageKindName(ImageKind Kind);

struct Image {
  ImageKind Kind;
  Arch Target;
  /// When read, this includes the zeros that pad it. The payload of a bitcode
  /// image is described in Manifest.h.
  llvm::StringRef Payload;
  bool Compressed = false; ///< By nvcc, in its own scheme.
};

struct Fatbinary {
  std::vector<Image> Images;
  size_t Size = 0; ///< Of the whole container; another may follow it.
};

bool isFatbinary(llvm::StringRef Bytes);

/// Reads the fatbinary at the start of \p Bytes.
llvm::Expected<Fatbinary> readFatbinary(llvm::StringRef Bytes);

/// Reads a fatbinary in loaded memory, trusting its header for the size.
llvm::Expected<Fatbinary> readLoadedFatbinary(const void *Start);

std::string writeFatbinary(llvm::ArrayRef<Image> Images);

/// The newest image of that kind that can run on \p GPU, or null.
const Image *chooseImage(llvm::ArrayRef<Image> Images, ImageKind Kind,
                         Arch GPU);

} // namespace jitspec

#endif
