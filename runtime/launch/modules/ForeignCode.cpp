#include "ForeignCode.h"
#include "LinkNotes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>
#include <cstring>
#include <link.h>

using namespace llvm;

namespace jitspec {

namespace {

enum Ability : uint8_t { EditsGraphs = 1, Waits = 2, Captures = 4, Any = 7 };

/// The beginning of the names of some calls.
struct Calls {
  StringLiteral Name;
  Ability Gives;
};

} // namespace

static constexpr Calls OfDriver[] = {
    {"cuGraphExec", EditsGraphs},        {"cuGraphNodeSetEnabled", EditsGraphs},
    {"cuStreamWaitValue", Waits},        {"cuStreamBatchMemOp", Waits},
    {"cuLaunchHostFunc", Waits},         {"cuStreamAddCallback", Waits},
    {"cuWaitExternalSemaphores", Waits}, {"cuGraphLaunch", Waits},
    {"cuStreamBeginCapture", Captures}};
static constexpr Calls HookedInCudart[] = {
    {"cudaGraphExec", EditsGraphs},
    {"cudaGraphNodeSetEnabled", EditsGraphs},
    {"cudaLaunchHostFunc", Waits},
    {"cudaStreamAddCallback", Waits},
    {"cudaWaitExternalSemaphores", Waits},
    {"cudaGraphLaunch", Waits}};

static StringRef dynamicStrings(const dl_phdr_info &Object) {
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

static bool isOneOf(StringRef Path, ArrayRef<StringLiteral> Prefixes) {
  StringRef Name = Path.substr(Path.rfind('/') + 1);
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

static bool has(StringRef Bytes, StringRef Name) {
  return memmem(Bytes.data(), Bytes.size(), Name.data(), Name.size());
}

static unsigned namedIn(StringRef Bytes, ArrayRef<Calls> Table) {
  unsigned Found = 0;
  for (const Calls &C : Table)
    if (!(Found & C.Gives) && has(Bytes, C.Name))
      Found |= C.Gives;
  return Found;
}

/// For an object that can look up a call of the driver by its name.
static unsigned searchForNames(const dl_phdr_info &Object, bool Hooked) {
  // Reading more of a library would cost more than it could gain.
  constexpr size_t MostOfLibrary = 32 << 20;
  unsigned Found = 0;
  bool OnlyCudart = false;
  for (const ElfW(Phdr) &Segment :
       ArrayRef(Object.dlpi_phdr, Object.dlpi_phnum)) {
    if (Segment.p_type != PT_LOAD || !(Segment.p_flags & PF_R))
      continue;
    if (!Hooked && Segment.p_filesz > MostOfLibrary)
      return Any;
    StringRef Bytes(
        reinterpret_cast<const char *>(Object.dlpi_addr + Segment.p_vaddr),
        Segment.p_filesz);
    Found |= namedIn(Bytes, OfDriver);
    OnlyCudart |= Hooked && has(Bytes, OnlyCudartLooksUp);
  }
  return OnlyCudart ? Captures : Found;
}

static unsigned abilitiesOf(const dl_phdr_info &Object) {
  // These name the calls in question, but make none of their own accord.
  if (isOneOf(Object.dlpi_name,
              {"ld-linux", "libc.so", "libdl.so", "libcuda.so", "libcudart.so",
               "libnvidia", "libcupti", "libcudadebugger", "libjitspec.so",
               "libgomp.so", "libomp.so", "libnvrtc", "libnvJitLink"}))
    return 0;
  // No call of these takes an instantiated graph, or waits for the host.
  if (isOneOf(Object.dlpi_name,
              {"libcublas", "libcudnn", "libcufft.so", "libcurand.so",
               "libcusolver.so", "libcusparse", "libcutensor.so", "libnpp"}))
    return Captures;

  StringRef Imports = dynamicStrings(Object);
  bool Hooked = has(Imports, "jitspec_hook_");
  unsigned Found = namedIn(Imports, OfDriver);
  if (!Hooked)
    Found |= namedIn(Imports, HookedInCudart);
  if (has(Imports, "cudaStreamBeginCapture"))
    Found |= Captures;
  if (has(Imports, "dlsym") || has(Imports, "dlvsym") ||
      has(Imports, "cuGetProcAddress") ||
      has(Imports, "cudaGetDriverEntryPoint"))
    Found |= searchForNames(Object, Hooked);
  return Found;
}

static uint64_t countLoads() {
  uint64_t Loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Result) {
        *static_cast<uint64_t *>(Result) = Object->dlpi_adds;
        return 1;
      },
      &Loads);
  return Loads;
}

/// An ability is never taken back: what was done may outlast the library.
static unsigned abilities() {
  static std::atomic<unsigned> Found;
  static std::atomic<uint64_t> LoadsSeen;
  // The loader's lock protects it.
  static auto &Inspected = *new StringSet<>;
  if (uint64_t Loads = countLoads(); Loads != LoadsSeen) {
    dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *) {
          std::string Name =
              Object->dlpi_name + std::to_string(Object->dlpi_subs);
          if (Found != Any && Inspected.insert(Name).second)
            Found |= abilitiesOf(*Object);
          return 0;
        },
        nullptr);
    LoadsSeen = Loads;
  }
  return Found;
}

bool foreignCodeMayEditGraphs() { return abilities() & EditsGraphs; }

LoadGate::Unseen findUnseenStreamCalls() {
  unsigned Found = abilities();
  return {(Found & Waits) != 0, (Found & Captures) != 0};
}

} // namespace jitspec
