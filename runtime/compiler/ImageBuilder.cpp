#include "ImageBuilder.h"
#include "Compiler.h"
#include "Embedding.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Compression.h"
#include <zstd.h>

using namespace llvm;

namespace jitspec {

std::string compressBitcode(StringRef Bitcode) {
  // The best level costs little on a small module, and seconds on a large one.
  constexpr size_t Small = 1 << 20;
  SmallVector<uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Bitcode), Compressed,
                              Bitcode.size() < Small ? 19 : 12,
                              /*EnableLdm=*/Bitcode.size() >= Small);
  return toStringRef(Compressed).str();
}

Expected<std::string> decompressBitcode(const BitcodeImage &Image) {
  Expected<StringRef> Compressed = Image.compressedBitcode();
  if (!Compressed)
    return Compressed.takeError();
  // The reader's offsets have 32 bits, and zstd's error codes are larger too.
  uint64_t Size =
      ZSTD_getFrameContentSize(Compressed->data(), Compressed->size());
  if (Size > UINT32_MAX)
    return makeError("the bitcode is damaged: it has no valid zstd frame");
  std::string Bitcode(Size, '\0');
  size_t Written = ZSTD_decompress(Bitcode.data(), Size, Compressed->data(),
                                   Compressed->size());
  if (ZSTD_isError(Written))
    return makeError(Twine("the bitcode is damaged: ") +
                     ZSTD_getErrorName(Written));
  return Bitcode;
}

Expected<std::string> buildBitcodeImage(StringRef Bitcode, Arch Target,
                                        const CodegenFlags &Flags) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile({Bitcode, "bitcode"}, Context);
  if (!M)
    return withContext("the bitcode is damaged", M.takeError());
  return BitcodeImage::write(computeManifest(std::move(*M), Target, Flags),
                             compressBitcode(Bitcode));
}

} // namespace jitspec
