#include "Archives.h"
#include "Errors.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;
using namespace jitspec;

Error jitspec::addObject(MemoryBufferRef Buffer, const Twine &Name,
                         LinkInput &Input) {
  auto Object = readLinkObject(Buffer, Name);
  if (!Object)
    return Object.takeError();
  if (std::optional<LinkObject> &Read = *Object)
    Input.Objects.push_back(std::move(*Read));
  return Error::success();
}

static Error addMember(const Archive::Child &Member, StringRef Path,
                       LinkInput &Input) {
  Expected<MemoryBufferRef> Buffer = Member.getMemoryBufferRef();
  if (!Buffer)
    return withContext(Path, Buffer.takeError());
  // Members are aligned to two bytes, and the readers want more.
  auto Copy = MemoryBuffer::getMemBufferCopy(Buffer->getBuffer());
  return addObject(*Copy, Path + "(" + Buffer->getBufferIdentifier() + ")",
                   Input);
}

/// GNU ar can put a whole archive in a thin one. Each of its members then has a
/// name that LLVM does not read: "/" + where the archive's is + ":" + an
/// offset.
static std::string nestedArchiveOf(const Archive::Child &Member) {
  const Archive &Outer = *Member.getParent();
  StringRef Name = expectedToOptional(Member.getRawName()).value_or("");
  size_t Offset = 0;
  if (!Outer.isThin() || !Name.consume_front("/") ||
      Name.consumeInteger(10, Offset) || !Name.starts_with(":"))
    return "";
  Name = Outer.getStringTable().substr(Offset).split("/\n").first;
  SmallString<128> Path;
  if (sys::path::is_relative(Name))
    Path = sys::path::parent_path(Outer.getFileName());
  sys::path::append(Path, Name);
  return Path.str().str();
}

static Error addNestedArchive(StringRef Path, LinkInput &Input) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  if ((*Buffer)->getBuffer().starts_with(ThinArchiveMagic))
    return makeError(Path + " has become a thin archive");
  return addArchive(**Buffer, Input);
}

Error jitspec::addArchive(MemoryBufferRef Buffer, LinkInput &Input) {
  StringRef Path = Buffer.getBufferIdentifier();
  auto File = Archive::create(Buffer);
  if (!File)
    return withContext(Path + " is damaged", File.takeError());
  Error Damage = Error::success();
  StringSet<> Nested;
  for (const Archive::Child &Member : (*File)->children(Damage)) {
    std::string Inner = nestedArchiveOf(Member);
    if (!Inner.empty() && !Nested.insert(Inner).second)
      continue;
    if (Error E = Inner.empty() ? addMember(Member, Path, Input)
                                : addNestedArchive(Inner, Input))
      return joinErrors(std::move(Damage), std::move(E));
  }
  return withContext(Path + " is damaged", std::move(Damage));
}
