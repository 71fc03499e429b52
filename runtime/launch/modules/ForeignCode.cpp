#include "ForeignCode.h"
#include "LinkNotes.h"
#include "LoadedObject.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>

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
    {"cuStreamBeginCapture", Captures},  {"cuStreamBeginRecapture", Captures}};
static constexpr Calls HookedInCudart[] = {
    {"cudaGraphExec", EditsGraphs},
    {"cudaGraphNodeSetEnabled", EditsGraphs},
    {"cudaLaunchHostFunc", Waits},
    {"cudaStreamAddCallback", Waits},
    {"cudaWaitExternalSemaphores", Waits},
    {"cudaGraphLaunch", Waits}};

static bool isOneOf(const LoadedObject &Object,
                    ArrayRef<StringLiteral> Prefixes) {
  return any_of(Prefixes,
                [&](StringRef P) { return Object.fileName().starts_with(P); });
}

static unsigned namedIn(StringRef Bytes, ArrayRef<Calls> Table) {
  unsigned Found = 0;
  for (const Calls &C : Table)
    if (!(Found & C.Gives) && hasBytes(Bytes, C.Name))
      Found |= C.Gives;
  return Found;
}

/// For an object that can look up a call of the driver by its name.
static unsigned searchForNames(const LoadedObject &Object, bool Hooked) {
  // Reading more of a library would cost more than it could gain.
  constexpr size_t MostOfLibrary = 32 << 20;
  SmallVector<StringRef, 4> Parts;
  for (const ElfW(Phdr) &Segment : Object.Segments)
    if (Segment.p_type == PT_LOAD && (Segment.p_flags & PF_R))
      Parts.emplace_back(
          reinterpret_cast<const char *>(Object.Base + Segment.p_vaddr),
          Segment.p_filesz);
  if (Hooked && any_of(reverse(Parts), [](StringRef Bytes) {
        return hasBytes(Bytes, OnlyCudartLooksUp);
      }))
    return Captures;
  unsigned Found = 0;
  for (StringRef Bytes : Parts) {
    if (!Hooked && Bytes.size() > MostOfLibrary)
      return Any;
    Found |= namedIn(Bytes, OfDriver);
  }
  return Found;
}

/// For an object without wrappers, some of whose imports may lead to the hooks.
static unsigned unseenCudartCalls(const LoadedObject &Object) {
  unsigned Named = namedIn(Object.dynamicStrings(), HookedInCudart);
  if (!Named)
    return 0;
  std::optional<LoadedObject> Runtime = LoadedObject::holding(HookedInCudart);
  unsigned Unseen = 0;
  bool Redirected = false;
  for (const LoadedObject::Import &I : Object.cudartImports())
    if (Runtime->holds(__atomic_load_n(I.Slot, __ATOMIC_RELAXED)))
      Redirected = true;
    else
      Unseen |= namedIn(I.Name, HookedInCudart);
  return Redirected ? Unseen : Named;
}

static unsigned abilitiesOf(const LoadedObject &Object) {
  // These name the calls in question, but make none of their own accord.
  if (isOneOf(Object,
              {"ld-linux", "libc.so", "libdl.so", "libcuda.so", "libcudart.so",
               "libnvidia", "libcupti", "libcudadebugger", "libjitspec.so",
               "libgomp.so", "libomp.so", "libnvrtc", "libnvJitLink"}))
    return 0;
  // No call of these takes an instantiated graph, or waits for the host.
  if (isOneOf(Object,
              {"libcublas", "libcudnn", "libcufft.so", "libcurand.so",
               "libcusolver.so", "libcusparse", "libcutensor.so", "libnpp"}))
    return Captures;
  // It hands its graphs and streams to Python code, which can call anything.
  if (isOneOf(Object, {"libtorch_cuda.so"}))
    return Any;

  bool Hooked = Object.names("jitspec_hook_");
  unsigned Found = namedIn(Object.dynamicStrings(), OfDriver);
  if (!Hooked)
    Found |= unseenCudartCalls(Object);
  if (Object.names("cudaStreamBeginCapture") ||
      Object.names("cudaStreamBeginRecapture"))
    Found |= Captures;
  if (Object.names("dlsym") || Object.names("dlvsym") ||
      Object.names("cuGetProcAddress") ||
      Object.names("cudaGetDriverEntryPoint"))
    Found |= searchForNames(Object, Hooked);
  return Found;
}

/// An ability is never taken back: what was done may outlast the library.
static unsigned abilities() {
  static std::atomic<unsigned> Found;
  static LoadWatch Loads;
  // The loader's lock protects it.
  static auto &Inspected = *new StringSet<>;
  Loads.ifLoaded([] {
    dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *) {
          std::string Name =
              Object->dlpi_name + std::to_string(Object->dlpi_subs);
          if (Found != Any && Inspected.insert(Name).second)
            Found |= abilitiesOf(LoadedObject(*Object));
          return 0;
        },
        nullptr);
  });
  return Found;
}

bool foreignCodeMayEditGraphs() { return abilities() & EditsGraphs; }

LoadGate::Unseen findUnseenStreamCalls() {
  unsigned Found = abilities();
  return {(Found & Waits) != 0, (Found & Captures) != 0};
}

} // namespace jitspec
