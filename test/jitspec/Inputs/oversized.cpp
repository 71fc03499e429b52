// usage: oversized KIND > FILE
//
// Writes a fatbinary or a bundle whose checksums are right, but which is
// beyond one limit.

#include "Entry.h"
#include "Eviction.h"
#include "Fatbinary.h"
#include "InputLimits.h"
#include "Manifest.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace jitspec;

static std::string repeat(StringRef Text, uint64_t Count) {
  std::string Result;
  while (Count--)
    Result += Text;
  return Result;
}

static std::string payload(StringRef Kind) {
  if (Kind == "size")
    return std::string(MaxBitcodeImageSize + 1, 'x');
  std::string Head = R"({"arch":"sm_80"})"
                     "\n",
              Body;
  if (Kind == "kernels")
    Head += repeat("k\t{}\n", MaxKernelsPerModule + 1);
  if (Kind == "values")
    Head = R"({"variables":[)" + repeat("{},", 20 * MaxJsonValues) + "{}]}\n";
  // The header of a zstd frame that claims 64 GiB.
  if (Kind == "bitcode")
    Body =
        StringLiteral::withInnerNUL("\x28\xb5\x2f\xfd\xc0\0\0\0\0\0\x10\0\0\0");
  return seal({"JSPECBIT", 1, "bitcode image"}, Head, Body);
}

static std::string bundle(StringRef Kind) {
  std::string Record = encodeStoredProfile({contentHash(""), "{}"});
  std::string Length(8, '\0');
  support::endian::write64le(Length.data(), Kind == "record" ? MaxEntrySize + 1
                                                             : Record.size());
  return seal({"JSPBUNDL", 1, "bundle"}, "", "") +
         repeat(Length + Record, Kind == "record" ? 1 : MaxRecords + 1);
}

int main(int Count, char **Arguments) {
  StringRef Kind = Arguments[Count - 1];
  if (Kind == "records" || Kind == "record") {
    outs() << bundle(Kind);
    return 0;
  }
  std::string Payload = payload(Kind);
  outs() << writeFatbinary(
      std::vector<Image>(Kind == "images" ? MaxImagesPerFatbinary + 1 : 1,
                         {ImageKind::Bitcode, {80}, Payload}));
}
