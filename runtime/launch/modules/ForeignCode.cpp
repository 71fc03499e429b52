#include "ForeignCode.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>
#include <link.h>

using namespace llvm;

namespace jitspec {
namespace {

// Once set, never cleared: the damage may outlast the library.
std::atomic<bool> MayWriteSymbols, MayEditGraphs;
std::atomic<uint64_t> LoadsSeen, LoadsSearched;

constexpr std::array<StringRef, 3> DriverGraphEdits = {
    "cuGraphExec", "cuGraphNodeSetEnabled", "cuGetProcAddress"};

StringRef dynamicStrings(const dl_phdr_info &Object) {
  ElfW(Addr) Table = 0;
  size_t Size = 0;
  for (const ElfW(Phdr) &Segment :
       ArrayRef(Object.dlpi_phdr, Object.dlpi_phnum)) {
    if (Segment.p_type != PT_DYNAMIC)
      continue;
    const auto *Entry =
        reinterpret_cast<const ElfW(Dyn) *>(Object.dlpi_addr + Segment.p_vaddr);
    for (; Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == DT_STRTAB)
        Table = Entry->d_un.d_ptr;
      else if (Entry->d_tag == DT_STRSZ)
        Size = Entry->d_un.d_val;
  }
  // The loader relocates this entry only where the section is writable.
  if (Table < Object.dlpi_addr)
    Table += Object.dlpi_addr;
  return {reinterpret_cast<const char *>(Table), Size};
}

/// These name the calls in question, or dlsym, but edit no graph and no
/// variable.
bool isPartOfThePlatform(StringRef Path) {
  static constexpr StringLiteral Prefixes[] = {
      "ld-linux",      "libc.so",    "libdl.so", "libcuda.so",
      "libcudart.so",  "libnvidia",  "libcupti", "libcudadebugger",
      "libjitspec.so", "libgomp.so", "libomp.so"};
  StringRef Name = Path.substr(Path.rfind('/') + 1);
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

int inspect(dl_phdr_info *Object, size_t, void *) {
  if (isPartOfThePlatform(Object->dlpi_name))
    return 0;
  StringRef Names = dynamicStrings(*Object);
  auto Has = [&](ArrayRef<StringRef> Parts) {
    return any_of(Parts, [&](StringRef Part) { return Names.contains(Part); });
  };
  // Of the driver's calls none is hooked, whoever makes them.
  if (Has(DriverGraphEdits) || Has({"cudaGetDriverEntryPoint"}))
    MayEditGraphs = true;
  if (Has({"jitspec_hook_"}))
    return 0;
  // Only the cudart that a variable was registered with knows its name.
  if (Has({"cudaMemcpyToSymbol", "cudaGetSymbolAddress", "NodeToSymbol",
           "ParamsToSymbol", "cudaGetFuncBySymbol"}))
    MayWriteSymbols = true;
  // A graph is known to any cudart, and a static one shows only by its dlsym.
  if (Has({"cudaGraphExec", "cudaGraphNodeSetEnabled", "dlsym"}))
    MayEditGraphs = true;
  return 0;
}

/// Code that was linked with the flag can still find a driver call by its name,
/// with dlsym or through a static cudart, which then holds that name.
int searchForNames(dl_phdr_info *Object, size_t, void *) {
  if (isPartOfThePlatform(Object->dlpi_name) ||
      !dynamicStrings(*Object).contains("dlsym"))
    return 0;
  for (const ElfW(Phdr) &Segment :
       ArrayRef(Object->dlpi_phdr, Object->dlpi_phnum)) {
    StringRef Bytes(
        reinterpret_cast<const char *>(Object->dlpi_addr + Segment.p_vaddr),
        Segment.p_filesz);
    if (Segment.p_type == PT_LOAD &&
        (Segment.p_flags & (PF_R | PF_W)) == PF_R &&
        any_of(DriverGraphEdits,
               [&](StringRef Name) { return Bytes.contains(Name); }))
      MayEditGraphs = true;
  }
  return MayEditGraphs;
}

uint64_t countLoads() {
  uint64_t Loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Result) {
        *static_cast<uint64_t *>(Result) = Object->dlpi_adds;
        return 1;
      },
      &Loads);
  return Loads;
}

/// Visits every object, if one was loaded since \p Seen was counted.
void refresh(uint64_t Loads, std::atomic<uint64_t> &Seen,
             decltype(inspect) Visit) {
  if (Loads == Seen)
    return;
  dl_iterate_phdr(Visit, nullptr);
  Seen = Loads;
}

} // namespace

bool foreignCodeMayWriteSymbols() {
  refresh(countLoads(), LoadsSeen, inspect);
  return MayWriteSymbols;
}

bool foreignCodeMayEditGraphs() {
  uint64_t Loads = countLoads();
  refresh(Loads, LoadsSeen, inspect);
  if (!MayEditGraphs)
    refresh(Loads, LoadsSearched, searchForNames);
  return MayEditGraphs;
}

} // namespace jitspec
