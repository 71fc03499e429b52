#include "ImageBuilder.h"
#include "ComputeManifest.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Compression.h"

using namespace llvm;

namespace jitspec {

std::string compressBitcode(StringRef Bitcode, bool Quickly) {
  // The best level costs little on a small module, and seconds on a large one.
  constexpr size_t Small = 1 << 20;
  SmallVector<uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Bitcode), Compressed,
                              Quickly                  ? 1
                              : Bitcode.size() < Small ? 19
                                                       : 12,
                              /*EnableLdm=*/Bitcode.size() >= Small);
  return toStringRef(Compressed).str();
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
