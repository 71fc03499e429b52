#include "Cubin.h"
#include "Errors.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace jitspec {

/// Zeros if it lies outside.
template <class T> static T readAt(StringRef Bytes, uint64_t Offset) {
  T Value{};
  if (StringRef From = Bytes.substr(Offset); From.size() >= sizeof Value)
    std::memcpy(&Value, From.data(), sizeof Value);
  return Value;
}

StringRef sectionOf(StringRef Cubin, StringRef Name) {
  auto File = readAt<ELF::Elf64_Ehdr>(Cubin, 0);
  auto Section = [&](uint64_t Index) {
    return readAt<ELF::Elf64_Shdr>(Cubin,
                                   File.e_shoff + Index * File.e_shentsize);
  };
  StringRef Names = Cubin.substr(Section(File.e_shstrndx).sh_offset);
  for (unsigned I = 0; File.checkMagic() && I < File.e_shnum; ++I)
    if (ELF::Elf64_Shdr S = Section(I);
        Names.substr(S.sh_name).split('\0').first == Name)
      return Cubin.substr(S.sh_offset, S.sh_size);
  return {};
}

uint8_t abiVersionOf(StringRef Cubin) {
  return readAt<uint8_t>(Cubin, ELF::EI_ABIVERSION);
}

bool hasCubinHeader(StringRef Bytes) {
  auto Header = readAt<ELF::Elf64_Ehdr>(Bytes, 0);
  return Header.checkMagic() && Header.e_machine == ELF::EM_CUDA;
}

Expected<Arch> cubinArch(StringRef Cubin) {
  if (!hasCubinHeader(Cubin))
    return makeError("not a cubin");
  auto Header = readAt<ELF::Elf64_Ehdr>(Cubin, 0);
  // The driver is given no size, so it would read past a short one. The tables
  // of sections and segments come last.
  auto Fits = [&](uint64_t Offset, uint64_t Count, uint64_t Size) {
    return Offset <= Cubin.size() && Count * Size <= Cubin.size() - Offset;
  };
  if (!Fits(Header.e_shoff, Header.e_shnum, Header.e_shentsize) ||
      !Fits(Header.e_phoff, Header.e_phnum, Header.e_phentsize))
    return makeError("damaged cubin: truncated");
  unsigned SM =
      Header.e_ident[ELF::EI_ABIVERSION] <= ELF::ELFABIVERSION_CUDA_V1
          ? Header.e_flags & ELF::EF_CUDA_SM
          : (Header.e_flags & ELF::EF_CUDA_SM_MASK) >> ELF::EF_CUDA_SM_OFFSET;
  if (SM < 10)
    return makeError("damaged cubin: it names no arch");
  return Arch{SM};
}

} // namespace jitspec
