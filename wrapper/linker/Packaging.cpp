#include "Packaging.h"
#include "Errors.h"
#include "Fatbinary.h"
#include "ImageBuilder.h"
#include "Request.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace jitspec;
using object::OffloadBinary;

// Our entries in the string table of an offload binary.
constexpr StringLiteral VersionKey = "jitspec-version", Version = "1";
constexpr StringLiteral FlagsKey = "jitspec-flags";
constexpr StringLiteral PtxKey = "jitspec-ptx";
constexpr StringLiteral NoSassKey = "jitspec-no-sass";
constexpr StringLiteral HashKey = "jitspec-hash";
constexpr StringLiteral LlvmKey = "jitspec-llvm";

Expected<std::string> jitspec::makeFatbinary(ArrayRef<DeviceCode> Codes) {
  TimeTraceScope Scope("Make fatbinary");
  std::vector<std::string> Payloads(Codes.size());
  std::vector<Image> Images;
  for (auto [Code, Payload] : zip(Codes, Payloads)) {
    if (!Code.Sass.empty())
      Images.push_back({ImageKind::SASS, Code.Target, Code.Sass});
    if (Code.WantsPtx && !Code.Ptx.empty())
      Images.push_back({ImageKind::PTX, Code.Target, Code.Ptx});
    if (Code.Bitcode.empty())
      continue;
    if (Error E = buildBitcodeImage(Code.Bitcode, Code.Target, Code.Flags)
                      .moveInto(Payload))
      return E;
    Images.push_back({ImageKind::Bitcode, Code.Target, Payload});
  }
  return writeFatbinary(Images);
}

std::string jitspec::packageForLink(ArrayRef<DeviceCode> Codes) {
  std::string Package;
  for (const DeviceCode &Code : Codes) {
    std::string Target = Code.Target.str();
    std::string Flags = toJsonText(Code.Flags);
    std::string Hash = contentHash(Code.Bitcode);

    OffloadBinary::OffloadingImage Image;
    Image.TheImageKind = object::IMG_Bitcode;
    Image.TheOffloadKind = object::OFK_Cuda;
    Image.StringData["triple"] = "nvptx64-nvidia-cuda";
    Image.StringData["arch"] = Target;
    Image.StringData[VersionKey] = Version;
    Image.StringData[FlagsKey] = Flags;
    Image.StringData[PtxKey] = Code.WantsPtx ? "1" : "0";
    if (!Code.WantsSass)
      Image.StringData[NoSassKey] = "1";
    Image.StringData[HashKey] = Hash;
    Image.StringData[LlvmKey] = LLVM_VERSION_STRING;
    Image.Image = MemoryBuffer::getMemBuffer(Code.Bitcode);
    Package += OffloadBinary::write(Image).str();
  }
  return Package;
}

/// Stock bitcode says itself what may be fused, and was optimized already.
static CodegenFlags flagsOfStockObject() {
  return {.OptLevel = 2, .PtxVersion = 88, .FpContract = "on"};
}

Expected<DeviceCode> jitspec::unpackage(const OffloadBinary &Binary) {
  if (Binary.getOffloadKind() != object::OFK_Cuda)
    return makeError("-fjit-specialize links only CUDA device code, and this "
                     "is for " +
                     getOffloadKindName(Binary.getOffloadKind()));
  StringRef Image = Binary.getImage();
  if (Image.size() > size_t(Binary.getData().end() - Image.begin()))
    return makeError("its device code is damaged");

  DeviceCode Code{.Flags = flagsOfStockObject()};
  if (Error E = Arch::parse(Binary.getArch()).moveInto(Code.Target))
    return E;
  (identify_magic(Image) == file_magic::bitcode ? Code.Bitcode : Code.Sass) =
      Image;

  StringRef Written = Binary.getString(VersionKey);
  if (Written.empty())
    return Code;
  if (Written != Version)
    return makeError("it was compiled by a newer jitspec");
  if (StringRef Llvm = Binary.getString(LlvmKey); isNewerLlvm(Llvm))
    return makeError("it was compiled by LLVM " + Llvm +
                     ", and this jitspec has LLVM " LLVM_VERSION_STRING
                     ": upgrade jitspec");
  // LLVM's reader can crash on damaged bitcode.
  if (Binary.getString(HashKey) != contentHash(Image))
    return makeError("its device code is damaged");
  Code.WantsPtx = Binary.getString(PtxKey) == "1";
  Code.WantsSass = Binary.getString(NoSassKey) != "1";
  if (Error E = fromJsonText<CodegenFlags>(Binary.getString(FlagsKey))
                    .moveInto(Code.Flags))
    return withContext("its device code is damaged", std::move(E));
  return Code;
}
