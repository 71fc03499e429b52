#include "ProgramFile.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

Error ProgramFile::scanFatbinaries(StringRef Bytes) {
  // The linker pads between the pieces of a section.
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    Expected<Fatbinary> Found = readFatbinary(Bytes);
    if (!Found)
      return Found.takeError();
    Modules.push_back({Bytes.take_front(Found->Size), Found->Images});
    Bytes = Bytes.substr(Found->Size);
  }
  return Error::success();
}

Error ProgramFile::scanObject(MemoryBufferRef Contents) {
  auto File = object::ELF64LEFile::create(Contents.getBuffer());
  if (!File)
    return withContext("damaged object", File.takeError());
  auto Sections = File->sections();
  if (!Sections)
    return withContext("damaged object", Sections.takeError());
  for (const auto &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section);
    if (!Name)
      return withContext("damaged object", Name.takeError());
    HasUnlinkedCode |= *Name == ".llvm.offloading" || *Name == "__nv_relfatbin";
    if (*Name != ".nv_fatbin" || Section.sh_type == ELF::SHT_NOBITS)
      continue;
    Expected<ArrayRef<uint8_t>> Bytes = File->getSectionContents(Section);
    if (!Bytes)
      return withContext("damaged object", Bytes.takeError());
    if (Error E = scanFatbinaries(toStringRef(*Bytes)))
      return E;
  }
  return Error::success();
}

Error ProgramFile::scanArchive(MemoryBufferRef Contents) {
  auto Archive = object::Archive::create(Contents);
  if (!Archive)
    return Archive.takeError();
  Error Walk = Error::success();
  for (const object::Archive::Child &Child : (*Archive)->children(Walk)) {
    Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
    if (!Member)
      return joinErrors(Member.takeError(), std::move(Walk));
    // A copy, since a member is not aligned and a thin archive owns its own.
    Buffers.push_back(MemoryBuffer::getMemBufferCopy(Member->getBuffer()));
    if (Error E = withContext(Member->getBufferIdentifier(),
                              scan(*Buffers.back(), /*InArchive=*/true)))
      return joinErrors(std::move(E), std::move(Walk));
  }
  return Walk;
}

Error ProgramFile::scan(MemoryBufferRef Contents, bool InArchive) {
  StringRef Bytes = Contents.getBuffer();
  if (isFatbinary(Bytes))
    return scanFatbinaries(Bytes);
  if (Bytes.starts_with(ELF::ElfMagic))
    return scanObject(Contents);
  if (InArchive)
    return Error::success();
  if (identify_magic(Bytes) == file_magic::archive)
    return scanArchive(Contents);
  return makeError("not an executable, library, object or fatbinary");
}

Expected<ProgramFile> ProgramFile::open(StringRef Path) {
  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status) && !sys::fs::is_regular_file(Status))
    return makeError("'" + Path + "' is not a regular file");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return makeError("cannot read '" + Path +
                     "': " + Buffer.getError().message());
  ProgramFile Program;
  Program.Path = Path;
  Program.Buffers.push_back(std::move(*Buffer));
  if (Error E = Program.scan(*Program.Buffers.back(), /*InArchive=*/false))
    return withContext(Path, std::move(E));
  if (!Program.Modules.empty())
    return Program;
  return makeError(Path + (Program.HasUnlinkedCode
                               ? ": its device code is not linked yet "
                                 "(-fgpu-rdc); name the linked program"
                               : ": no CUDA device code"));
}

} // namespace jitspec
