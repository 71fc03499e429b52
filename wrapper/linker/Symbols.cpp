#include "Symbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/ELFObjectFile.h"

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

Error jitspec::readSymbols(MemoryBufferRef Buffer, SymbolNames &Names) {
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

void jitspec::readPtxSymbols(StringRef Ptx, SymbolNames &Names) {
  for (StringRef Line : split(Ptx, '\n')) {
    bool Needed = Line.starts_with(".extern");
    if (!Needed && !Line.starts_with(".visible") && !Line.starts_with(".weak"))
      continue;
    SmallVector<StringRef> Words;
    SplitString(Line, Words, " \t()[;=,");
    const auto *Name = find_if(Words, [](StringRef Word) {
      return Word.front() != '.' && !isDigit(Word.front()) &&
             !Word.starts_with("func_retval") && !Word.ends_with("]");
    });
    if (Name != Words.end())
      (Needed ? Names.Needed : Names.Defined).emplace_back(*Name);
  }
}
