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
  uint64_t CompressedSize = 0, UncompressedSize = 0; ///< If so.
};

struct Fatbinary {
  std::vector<Image> Images;
  size_t Size = 0; ///< Of the whole container; another may follow it.
};

bool isFatbinary(llvm::StringRef Bytes);

/// Reads the fatbinary at the start of \p Bytes.
llvm::Expected<Fatbinary> readFatbinary(llvm::StringRef Bytes);

/// What a program gives cudart to register a fatbinary.
struct FatbinaryWrapper {
  static constexpr uint32_t KnownMagic = 0x466243b1;
  uint32_t Magic = KnownMagic, Version = 1;
  const void *Fatbinary = nullptr, *Unused = nullptr;
};

/// Reads a fatbinary in loaded memory, trusting its header for the size.
llvm::Expected<Fatbinary> readLoadedFatbinary(const void *Start);

std::string writeFatbinary(llvm::ArrayRef<Image> Images);

/// The image of each kind that serves a GPU, or null.
struct ImageChoice {
  const Image *Sass = nullptr, *Ptx = nullptr, *Bitcode = nullptr;
};
ImageChoice chooseImages(llvm::ArrayRef<Image> Images, Arch GPU);

} // namespace jitspec

#endif
