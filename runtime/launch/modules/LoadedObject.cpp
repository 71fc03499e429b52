#include "LoadedObject.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace jitspec {

/// Calls \p Visit until it returns true.
template <class Fn> static void visitObjects(Fn Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Visit) -> int {
        return (*static_cast<Fn *>(Visit))(*Info);
      },
      &Visit);
}

std::optional<LoadedObject>
LoadedObject::find(function_ref<bool(const LoadedObject &)> Wanted) {
  std::optional<LoadedObject> Found;
  visitObjects([&](const dl_phdr_info &Info) {
    if (Wanted(LoadedObject(Info)))
      Found.emplace(Info);
    return Found.has_value();
  });
  return Found;
}

std::optional<LoadedObject> LoadedObject::holding(const void *Address) {
  return find([&](const LoadedObject &O) { return O.holds(Address); });
}

void LoadWatch::ifLoaded(function_ref<void()> Search) {
  uint64_t Loads = 0;
  visitObjects([&](const dl_phdr_info &Info) {
    Loads = Info.dlpi_adds;
    return true;
  });
  if (Loads == Seen)
    return;
  Search();
  Seen = Loads;
}

bool LoadedObject::covers(const ElfW(Phdr) & Segment,
                          const void *Address) const {
  return reinterpret_cast<ElfW(Addr)>(Address) - Base - Segment.p_vaddr <
         Segment.p_memsz;
}

bool LoadedObject::holds(const void *Address) const {
  return any_of(Segments, [&](const ElfW(Phdr) & Segment) {
    return Segment.p_type == PT_LOAD && covers(Segment, Address);
  });
}

ElfW(Xword) LoadedObject::dynamicValue(ElfW(Sxword) Tag) const {
  for (const ElfW(Phdr) &Segment : Segments) {
    if (Segment.p_type != PT_DYNAMIC)
      continue;
    const auto *Entry =
        reinterpret_cast<const ElfW(Dyn) *>(Base + Segment.p_vaddr);
    for (; Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == Tag)
        return Entry->d_un.d_val;
  }
  return 0;
}

template <class T> const T *LoadedObject::dynamicTable(ElfW(Sxword) Tag) const {
  // The loader relocates the entry only where the section is writable.
  ElfW(Addr) Table = dynamicValue(Tag);
  return reinterpret_cast<const T *>(Table < Base ? Table + Base : Table);
}

StringRef LoadedObject::dynamicStrings() const {
  return {dynamicTable<char>(DT_STRTAB), dynamicValue(DT_STRSZ)};
}

bool hasBytes(StringRef Bytes, StringRef Text) {
  return memmem(Bytes.data(), Bytes.size(), Text.data(), Text.size());
}

bool LoadedObject::names(StringRef Text) const {
  return hasBytes(dynamicStrings(), Text);
}

std::vector<LoadedObject::Import> LoadedObject::cudartImports() const {
  return imports([](StringRef Name) {
    return Name.starts_with("cuda") || Name.starts_with("__cuda");
  });
}

std::vector<LoadedObject::Import>
LoadedObject::imports(function_ref<bool(StringRef)> Wanted) const {
  auto Relocations = [&](ElfW(Sxword) Table, ElfW(Sxword) Size) {
    return ArrayRef(dynamicTable<ElfW(Rela)>(Table),
                    dynamicValue(Size) / sizeof(ElfW(Rela)));
  };
  const auto *Symbols = dynamicTable<ElfW(Sym)>(DT_SYMTAB);
  const char *Strings = dynamicTable<char>(DT_STRTAB);
  std::vector<Import> Imports;
  // Those that come first name no symbol.
  for (const ElfW(Rela) &R :
       concat<const ElfW(Rela)>(Relocations(DT_RELA, DT_RELASZ)
                                    .drop_front(dynamicValue(DT_RELACOUNT)),
                                Relocations(DT_JMPREL, DT_PLTRELSZ))) {
    const ElfW(Sym) &Symbol = Symbols[ELF64_R_SYM(R.r_info)];
    if (Symbol.st_shndx != SHN_UNDEF || R.r_addend ||
        !is_contained({R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64},
                      int(ELF64_R_TYPE(R.r_info))))
      continue;
    if (StringRef Name = Strings + Symbol.st_name; Wanted(Name))
      Imports.push_back({Name, reinterpret_cast<void **>(Base + R.r_offset),
                         Symbol.st_value != 0});
  }
  return Imports;
}

bool LoadedObject::change(ArrayRef<Change> Changes) const {
  for (const Change &C : Changes)
    if (none_of(Segments, [&](const ElfW(Phdr) & Segment) {
          return Segment.p_type == PT_LOAD && (Segment.p_flags & PF_W) &&
                 covers(Segment, C.Slot);
        }))
      return false;

  // The loader has made these pages read-only, after it relocated them.
  auto Protect = [&](int Access) {
    return all_of(Segments, [&](const ElfW(Phdr) & Segment) {
      ElfW(Addr) Start = Base + Segment.p_vaddr;
      ElfW(Addr) First = alignDown(Start, getpagesize());
      ElfW(Addr) End = alignDown(Start + Segment.p_memsz, getpagesize());
      return Segment.p_type != PT_GNU_RELRO ||
             !mprotect(reinterpret_cast<void *>(First), End - First, Access);
    });
  };
  static std::mutex OneAtATime;
  std::lock_guard Lock(OneAtATime);
  if (!Protect(PROT_READ | PROT_WRITE))
    return false;
  for (const Change &C : Changes)
    __atomic_store_n(C.Slot, C.Target, __ATOMIC_RELEASE);
  Protect(PROT_READ);
  return true;
}

} // namespace jitspec
