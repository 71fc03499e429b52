#include "Decompress.h"
#include "Errors.h"
#include "InputLimits.h"
#include <zstd.h>

using namespace llvm;

namespace jitspec {

Expected<std::string> decompressBitcode(const BitcodeImage &Image) {
  Expected<StringRef> Compressed = Image.compressedBitcode();
  if (!Compressed)
    return Compressed.takeError();

  uint64_t Size =
      ZSTD_getFrameContentSize(Compressed->data(), Compressed->size());
  if (Size == ZSTD_CONTENTSIZE_ERROR || Size == ZSTD_CONTENTSIZE_UNKNOWN)
    return makeError("the bitcode is damaged: it has no valid zstd frame");
  if (Size > MaxBitcodeSize)
    return makeError("the bitcode claims " + Twine(Size) +
                     " bytes, above the limit of " + Twine(MaxBitcodeSize) +
                     " bytes");
  std::string Bitcode(Size, '\0');
  size_t Written = ZSTD_decompress(Bitcode.data(), Size, Compressed->data(),
                                   Compressed->size());
  if (ZSTD_isError(Written))
    return makeError(Twine("the bitcode is damaged: ") +
                     ZSTD_getErrorName(Written));
  return Bitcode;
}

} // namespace jitspec
