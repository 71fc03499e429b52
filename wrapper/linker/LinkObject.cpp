#include "LinkObject.h"
#include "Errors.h"
#include "NvccObject.h"
#include "Request.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;
using namespace llvm::object;
using namespace jitspec;

bool LinkObject::isByNvcc() const {
  return !startingWith(NvccRegisterPrefix, Claims).empty();
}

bool LinkObject::registers() const {
  return isByNvcc() || !startingWith(EntryPrefix, Host.Defined).empty();
}

static Error readDeviceCode(MemoryBufferRef Buffer, LinkObject &Object) {
  SmallVector<OffloadFile> Files;
  if (Error E = extractOffloadBinaries(Buffer, Files))
    return withContext("its device code is damaged", std::move(E));
  for (const OffloadFile &File : Files) {
    DeviceCode &Code = Object.Codes.emplace_back();
    if (Error E = unpackage(*File.getBinary()).moveInto(Code))
      return E;
    StringRef Image = Code.Sass.empty() ? Code.Bitcode : Code.Sass;
    if (Error E = readSymbols({Image, Object.Name}, Object.Device))
      return withContext("its device code is damaged", std::move(E));
    Object.Claims.push_back(ClaimPrefix.str() + contentHash(Image));
  }
  return Error::success();
}

Expected<std::optional<LinkObject>>
jitspec::readLinkObject(MemoryBufferRef Buffer, const Twine &Name) {
  file_magic Kind = identify_magic(Buffer.getBuffer());
  if (Kind != file_magic::elf_relocatable && Kind != file_magic::bitcode &&
      Kind != file_magic::elf_shared_object)
    return std::nullopt;

  LinkObject Object{Name.str(), Kind == file_magic::elf_shared_object};
  if (Error E = readSymbols(Buffer, Object.Host))
    return withContext(Name + " is damaged", std::move(E));
  if (Object.Shared)
    return Object;
  if (Error E = readDeviceCode(Buffer, Object))
    return withContext(Name, std::move(E));
  readNvccCode(Buffer, Object);
  return Object;
}
