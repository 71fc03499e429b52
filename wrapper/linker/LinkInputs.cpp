#include "LinkInputs.h"
#include "Errors.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace llvm::object;
using namespace jitspec;

static Error addSymbol(const BasicSymbolRef &Symbol, SymbolNames &Names) {
  Expected<uint32_t> Flags = Symbol.getFlags();
  if (!Flags)
    return Flags.takeError();
  bool Undefined = *Flags & BasicSymbolRef::SF_Undefined;
  if (!(*Flags & BasicSymbolRef::SF_Global) ||
      (Undefined && (*Flags & BasicSymbolRef::SF_Weak)))
    return Error::success();
  raw_string_ostream OS(
      (Undefined ? Names.Needed : Names.Defined).emplace_back());
  return Symbol.printName(OS);
}

/// GCC's LTO objects list their symbols in a section. An entry is a name, the
/// name of a comdat, and 14 bytes that start with the kind of symbol.
static Error addGccLtoSymbols(const ObjectFile &File, SymbolNames &Names) {
  constexpr char Undefined = 2, WeakUndefined = 3;
  for (const SectionRef &Section : File.sections()) {
    StringRef Name, Table;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    if (!Name.starts_with(".gnu.lto_.symtab"))
      continue;
    if (Error E = Section.getContents().moveInto(Table))
      return E;
    while (!Table.empty()) {
      auto [Symbol, Rest] = Table.split('\0');
      Rest = Rest.split('\0').second;
      if (!Rest.empty() && Rest.front() != WeakUndefined)
        (Rest.front() == Undefined ? Names.Needed : Names.Defined)
            .emplace_back(Symbol);
      Table = Rest.substr(14);
    }
  }
  return Error::success();
}

/// \p Buffer holds ELF or bitcode.
static Error readSymbols(MemoryBufferRef Buffer, SymbolNames &Names) {
  LLVMContext Context;
  file_magic Kind = identify_magic(Buffer.getBuffer());
  auto File = SymbolicFile::createSymbolicFile(Buffer, Kind, &Context);
  if (!File)
    return File.takeError();

  auto AddAll = [&](const auto &Symbols) -> Error {
    for (const BasicSymbolRef &Symbol : Symbols)
      if (Error E = addSymbol(Symbol, Names))
        return E;
    return Error::success();
  };
  if (Kind == file_magic::elf_shared_object)
    return AddAll(cast<ELFObjectFileBase>(**File).getDynamicSymbolIterators());
  if (Kind == file_magic::elf_relocatable)
    if (Error E = addGccLtoSymbols(cast<ObjectFile>(**File), Names))
      return E;
  return AddAll((*File)->symbols());
}

static Error readDeviceCode(MemoryBufferRef Buffer, LinkObject &Object) {
  SmallVector<OffloadFile> Files;
  if (Error E = extractOffloadBinaries(Buffer, Files))
    return withContext("its device code is damaged", std::move(E));
  for (const OffloadFile &File : Files) {
    DeviceCode &Code = Object.Codes.emplace_back();
    if (Error E = unpackage(*File.getBinary()).moveInto(Code))
      return E;
    MemoryBufferRef Image(Code.Sass.empty() ? Code.Bitcode : Code.Sass,
                          Object.Name);
    if (Error E = readSymbols(Image, Object.Device))
      return withContext("its device code is damaged", std::move(E));
  }
  return Error::success();
}

static Error addObject(MemoryBufferRef Buffer, const Twine &Name,
                       LinkInput &Input) {
  file_magic Kind = identify_magic(Buffer.getBuffer());
  if (Kind != file_magic::elf_relocatable && Kind != file_magic::bitcode &&
      Kind != file_magic::elf_shared_object)
    return Error::success();

  LinkObject &Object = Input.Objects.emplace_back();
  Object.Name = Name.str();
  Object.Shared = Kind == file_magic::elf_shared_object;
  if (Error E = readSymbols(Buffer, Object.Host))
    return withContext(Name + " is damaged", std::move(E));
  if (Object.Shared)
    return Error::success();
  return withContext(Name, readDeviceCode(Buffer, Object));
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

static Error addArchive(MemoryBufferRef Buffer, LinkInput &Input) {
  StringRef Path = Buffer.getBufferIdentifier();
  auto File = Archive::create(Buffer);
  if (!File)
    return withContext(Path + " is damaged", File.takeError());
  Error Damage = Error::success();
  for (const Archive::Child &Member : (*File)->children(Damage))
    if (Error E = addMember(Member, Path, Input))
      return joinErrors(std::move(Damage), std::move(E));
  return withContext(Path + " is damaged", std::move(Damage));
}

static std::string findLibrary(const WrapperArgs &Args, StringRef Name,
                               bool StaticOnly) {
  SmallVector<std::string, 2> Candidates;
  if (Name.consume_front(":"))
    Candidates = {Name.str()};
  else if (StaticOnly)
    Candidates = {("lib" + Name + ".a").str()};
  else
    Candidates = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};

  // GNU ld also searches folders that no compiler driver names.
  std::vector<std::string> Folders =
      Args.List.getAllArgValues(OPT_library_path);
  append_values(Folders, "=/usr/local/lib64", "=/usr/local/lib");
  for (StringRef Folder : Folders) {
    StringRef Root =
        Folder.consume_front("=") ? Args.List.getLastArgValue(OPT_sysroot) : "";
    for (const std::string &File : Candidates)
      if (std::string Path = (Root + Folder + "/" + File).str();
          sys::fs::exists(Path))
        return Path;
  }
  return "";
}

namespace {
/// The options that apply to the inputs after them.
struct LinkerState {
  bool WholeArchive = false, StaticOnly = false;
};
} // namespace

static Error addFile(StringRef Path, const LinkerState &State,
                     std::vector<LinkInput> &Inputs) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return Error::success();
  LinkInput &Input = Inputs.emplace_back();
  if (identify_magic((*Buffer)->getBuffer()) != file_magic::archive)
    return addObject(**Buffer, Path, Input);
  Input.Lazy = !State.WholeArchive;
  return addArchive(**Buffer, Input);
}

Expected<std::vector<LinkInput>>
jitspec::readLinkInputs(const WrapperArgs &Args) {
  TimeTraceScope Scope("Read inputs");
  std::vector<LinkInput> Inputs;
  LinkerState State;
  SmallVector<LinkerState> Pushed;
  for (const opt::Arg *A : Args.List) {
    std::string Path;
    switch (A->getOption().getID()) {
    case OPT_INPUT:
      Path = A->getValue();
      break;
    case OPT_library:
      Path = findLibrary(Args, A->getValue(), State.StaticOnly);
      break;
    case OPT_whole_archive:
    case OPT_no_whole_archive:
      State.WholeArchive = A->getOption().matches(OPT_whole_archive);
      break;
    case OPT_fully_static:
    case OPT_Bstatic:
    case OPT_Bdynamic:
      State.StaticOnly = !A->getOption().matches(OPT_Bdynamic);
      break;
    case OPT_push_state:
      Pushed.push_back(State);
      break;
    case OPT_pop_state:
      if (!Pushed.empty())
        State = Pushed.pop_back_val();
      break;
    default:
      break;
    }
    if (sys::fs::is_regular_file(Path))
      if (Error E = addFile(Path, State, Inputs))
        return E;
  }
  return Inputs;
}
