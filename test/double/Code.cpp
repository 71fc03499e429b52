#include "Code.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::support::endian;

namespace fake {

// Each attribute is a format, a tag and a size or value, then maybe a payload.
static std::vector<size_t> readParams(ArrayRef<uint8_t> Info) {
  constexpr uint8_t HasPayload = 4, ParamInfo = 0x17;
  std::vector<size_t> Sizes;
  while (Info.size() >= 4) {
    if (Info[0] == HasPayload && Info[1] == ParamInfo) {
      size_t Index = read16le(&Info[8]);
      Sizes.resize(std::max(Sizes.size(), Index + 1));
      Sizes[Index] = read32le(&Info[12]) >> 18;
    }
    Info =
        Info.drop_front(4 + (Info[0] == HasPayload ? read16le(&Info[2]) : 0));
  }
  return Sizes;
}

static bool sassFits(unsigned Arch, unsigned SM) {
  return Arch / 10 == SM / 10 && Arch <= SM;
}

static std::optional<Code> readCubin(const char *Start, unsigned SM) {
  ELF::Elf64_Ehdr Header;
  std::memcpy(&Header, Start, sizeof Header);
  bool OfCuda12 =
      Header.e_ident[ELF::EI_ABIVERSION] <= ELF::ELFABIVERSION_CUDA_V1;
  if (!sassFits(Header.e_flags >> (OfCuda12 ? 0 : 8) & 0xff, SM))
    return std::nullopt;
  Code Result;
  Result.Bytes.assign(
      Start, std::max(Header.e_shoff + Header.e_shnum * Header.e_shentsize,
                      Header.e_phoff + Header.e_phnum * Header.e_phentsize));
  auto File = cantFail(object::ELF64LEFile::create(Result.Bytes));
  auto Sections = cantFail(File.sections());
  StringMap<const object::ELF64LE::Shdr *> Named;
  for (const auto &Section : Sections)
    Named[cantFail(File.getSectionName(Section))] = &Section;

  constexpr uint8_t IsKernel = 0x10;
  StringRef Names = cantFail(File.getStringTableForSymtab(*Named[".symtab"]));
  for (const auto &Symbol : cantFail(File.symbols(Named[".symtab"]))) {
    std::string Name = cantFail(Symbol.getName(Names)).str();
    if (!Symbol.st_size || Symbol.st_shndx >= Sections.size())
      continue;
    const auto *Section = &Sections[Symbol.st_shndx];
    if (Symbol.getType() == ELF::STT_FUNC && Symbol.st_other & IsKernel)
      Result.Kernels[Name] = readParams(
          cantFail(File.getSectionContents(*Named[".nv.info." + Name])));
    else if (Section == Named.lookup(".nv.global"))
      Result.Variables[Name].resize(Symbol.st_size);
    else if (Section == Named.lookup(".nv.global.init") ||
             Section == Named.lookup(".nv.constant3"))
      Result.Variables[Name] = Result.Bytes.substr(
          Section->sh_offset + Symbol.st_value, Symbol.st_size);
  }
  return Result;
}

static std::optional<Code> readPTX(StringRef Text, unsigned SM) {
  Regex Target("^\\.target sm_([0-9]+)"), Entry("\\.entry ([^( ]+)");
  Regex Data("\\.(param|global|const) .*\\.[bfsu]([0-9]+) "
             "(\\.[^ ]+ |[0-9]+ )*([^[ ,;)]+)(\\[([0-9]+)\\])?");
  Code Result{true, Text.str()};
  std::vector<size_t> *Params = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.trim();
    SmallVector<StringRef> Parts;
    if (Target.match(Line, &Parts) && std::stoul(Parts[1].str()) > SM)
      return std::nullopt;
    if (Entry.match(Line, &Parts))
      Params = &Result.Kernels[Parts[1].str()];
    if (Line.starts_with(".") && Data.match(Line, &Parts)) {
      size_t Size = std::stoul(Parts[2].str()) / 8 *
                    (Parts[6].empty() ? 1 : std::stoul(Parts[6].str()));
      if (Parts[1] != "param")
        Result.Variables[Parts[4].str()].resize(Size);
      else if (Params)
        Params->push_back(Size);
    }
    if (Line.contains(')'))
      Params = nullptr;
  }
  return Result;
}

static std::optional<Code> readFatbinary(const char *Start, unsigned SM) {
  enum { PTX = 1, SASS = 2 };
  const char *Entry = Start + read16le(Start + 6);
  const char *End = Entry + read64le(Start + 8);
  // SASS comes before PTX, and a newer arch before an older one.
  std::map<std::pair<unsigned, unsigned>, const char *> Fitting;
  for (; Entry < End; Entry += read32le(Entry + 4) + read64le(Entry + 8)) {
    unsigned Kind = read16le(Entry), Arch = read32le(Entry + 28);
    if ((Kind == SASS && sassFits(Arch, SM)) || (Kind == PTX && Arch <= SM))
      Fitting[{Kind, Arch}] = Entry + read32le(Entry + 4);
  }
  if (Fitting.empty())
    return std::nullopt;
  return readCode(Fitting.rbegin()->second, SM);
}

std::optional<Code> readCode(const void *Image, unsigned SM) {
  const auto *Start = static_cast<const char *>(Image);
  if (read32le(Start) == 0xBA55ED50)
    return readFatbinary(Start, SM);
  if (StringRef(Start, 4) == ELF::ElfMagic)
    return readCubin(Start, SM);
  return readPTX(Start, SM);
}

std::string plainName(const std::string &Mangled) {
  std::string Name = demangle(Mangled);
  return Name.substr(0, Name.find('('));
}

int ownRegisters() {
  const char *Value = std::getenv("DOUBLE_OWN_REGISTERS");
  return Value ? std::stoi(Value) : 32;
}

} // namespace fake
