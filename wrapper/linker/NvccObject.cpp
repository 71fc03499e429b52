#include "NvccObject.h"
#include "Errors.h"
#include "Fatbinary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Compression.h"
#include <lz4.h>
#include <map>

using namespace llvm;
using namespace jitspec;

/// nvcc uses zstd, or with -compress-mode=speed a block of LZ4.
static Expected<std::string> payloadOf(const Image &I) {
  if (!I.Compressed)
    return I.Payload.str();
  StringRef Packed = I.Payload.take_front(I.CompressedSize);
  if (I.UncompressedSize > LZ4_MAX_INPUT_SIZE)
    return makeError("an image is too large");
  std::string Bytes(I.UncompressedSize, '\0');
  size_t Size = Bytes.size();
  if (Packed.starts_with("\x28\xb5\x2f\xfd")) {
    if (Error E = compression::zstd::decompress(
            arrayRefFromStringRef(Packed),
            reinterpret_cast<uint8_t *>(Bytes.data()), Size))
      return E;
  } else if (LZ4_decompress_safe(Packed.data(), Bytes.data(),
                                 static_cast<int>(Packed.size()),
                                 static_cast<int>(Size)) < 0) {
    return makeError("an image is damaged, or compressed in an unknown way");
  }
  return Bytes;
}

static Error addFatbinary(const Fatbinary &Fat, LinkObject &Object) {
  std::map<Arch, DeviceCode> Codes;
  for (const Image &I : Fat.Images) {
    if (I.Kind != ImageKind::SASS && I.Kind != ImageKind::PTX)
      continue;
    DeviceCode &Code = Codes[I.Target];
    Code.Target = I.Target;
    Code.Flags = {.OptLevel = 0, .PtxVersion = 90, .FpContract = "fast"};
    if (Error E = payloadOf(I).moveInto(I.Kind == ImageKind::SASS ? Code.Sass
                                                                  : Code.Ptx))
      return E;
    Code.Ptx.resize(StringRef(Code.Ptx).rtrim('\0').size());
  }
  if (Codes.empty())
    return makeError("it holds neither SASS nor PTX; compile it without -dlto");

  for (DeviceCode &Code : make_second_range(Codes)) {
    if (Code.Sass.empty())
      readPtxSymbols(Code.Ptx, Object.Device);
    else if (Error E = readSymbols({Code.Sass, Object.Name}, Object.Device))
      return E;
    Object.Codes.push_back(std::move(Code));
  }
  return Error::success();
}

static Error addFatbinaries(MemoryBufferRef Buffer, LinkObject &Object) {
  auto File = object::ObjectFile::createObjectFile(Buffer);
  if (!File)
    return File.takeError();
  StringRef Bytes;
  for (const object::SectionRef &Section : (*File)->sections())
    if (expectedToOptional(Section.getName()) == "__nv_relfatbin")
      if (Error E = Section.getContents().moveInto(Bytes))
        return E;
  // `ld -r` puts them one after another.
  do {
    Expected<Fatbinary> Fat = readFatbinary(Bytes);
    if (!Fat)
      return Fat.takeError();
    if (Error E = addFatbinary(*Fat, Object))
      return E;
    Bytes = Bytes.drop_front(Fat->Size).ltrim('\0');
  } while (!Bytes.empty());
  return Error::success();
}

void jitspec::readNvccCode(MemoryBufferRef Buffer, LinkObject &Object) {
  for (StringRef Name : startingWith(NvccWrapperPrefix, Object.Host.Defined))
    // The assembler adds libcudadevrt.a by itself, and the bitcode stays whole.
    if (!Name.contains("_cuda_device_runtime_cu_"))
      Object.Claims.push_back(
          (NvccRegisterPrefix + Name.substr(NvccWrapperPrefix.size())).str());
  if (!Object.isByNvcc())
    return;
  if (Error E = addFatbinaries(Buffer, Object)) {
    Object.Unusable = toString(std::move(E));
    // nvcc gives each device function and variable a host symbol too.
    Object.Device.Defined = Object.Host.Defined;
  }
}

/// What the kernel may be called whose stub clang calls \p Stub. A mangled name
/// has the length of an identifier before it, and other digits may come first.
static SmallVector<std::string, 2> kernelNamesFor(StringRef Stub) {
  constexpr StringLiteral Infix = "__device_stub__";
  auto [Before, After] = Stub.split(Infix);
  if (After.empty())
    return {};
  if (Before.empty())
    return {After.str()};
  SmallVector<std::string, 2> Names;
  for (size_t Digits : {2, 3})
    if (size_t Length = 0; Before.size() > Digits &&
                           !Before.take_back(Digits).getAsInteger(10, Length))
      Names.push_back(
          (Before.drop_back(Digits) + Twine(Length - Infix.size()) + After)
              .str());
  return Names;
}

void jitspec::addForeignStubs(ArrayRef<LinkObject *> Objects) {
  StringMap<std::string> StubOf;
  for (const LinkObject *Object : Objects)
    for (const std::string &Stub : Object->Host.Needed)
      for (const std::string &Kernel : kernelNamesFor(Stub))
        StubOf[Kernel] = Stub;

  for (LinkObject *Object : Objects) {
    if (!Object->isByNvcc())
      continue;
    for (const std::string &Kernel : Object->Host.Defined)
      if (auto Found = StubOf.find(Kernel); Found != StubOf.end())
        Object->ForeignStubs.emplace_back(Found->second, Kernel);
    append_range(Object->Host.Defined, make_first_range(Object->ForeignStubs));
  }
}
