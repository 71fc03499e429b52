#include "PyTorch.h"
#include "Redirect.h"
#include "Roots.h"
#include "llvm/Support/SaveAndRestore.h"
#include <dlfcn.h>

using namespace llvm;

namespace jitspec {

static constexpr StringLiteral Core = "libc10_cuda.so",
                               Graphs = "libtorch_cuda.so",
                               Bindings = "libtorch_python.so";
/// The beginnings of their names.
static constexpr StringLiteral Calls[] = {
    "cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaStreamDestroy",
    "cudaGraphInstantiate",  "cudaGraphLaunch",       "cudaGraphExec"};
/// at::cuda::CUDAGraph, and its raw_cuda_graph_exec(), which came with 2.9.
static constexpr StringLiteral
    GraphClass = "2at4cuda9CUDAGraph",
    Accessor = "_ZN2at4cuda9CUDAGraph19raw_cuda_graph_execEv";

static thread_local bool Instantiating;
static decltype(cudaGraphInstantiate) *HookedInstantiate;
static cudaGraphExec_t (*RealAccessor)(void *Graph);
static std::atomic<bool> CatchesAccessor;

static cudaError_t instantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                               unsigned long long Flags) {
  SaveAndRestore Inside(Instantiating, true);
  return HookedInstantiate(Exec, Graph, Flags);
}

static cudaGraphExec_t handOut(void *Graph) {
  cudaGraphExec_t Exec = RealAccessor(Graph);
  roots().Graphs.stop(Exec);
  return Exec;
}

/// What \p Name means to \p Library. Its cudart need not be the extension's.
static void *lookUp(const LoadedObject &Library, const char *Name) {
  void *Handle = dlopen(Library.Path.data(), RTLD_LAZY | RTLD_NOLOAD);
  void *Found = Handle ? dlsym(Handle, Name) : nullptr;
  dlerror();
  return Found;
}

static bool replaceImports(const LoadedObject &Library,
                           ArrayRef<LoadedObject::Import> Imports, void *With) {
  SmallVector<LoadedObject::Change> Changes;
  for (const LoadedObject::Import &I : Imports)
    Changes.push_back({I.Slot, With});
  return !Changes.empty() && Library.change(Changes);
}

static bool followCalls(const LoadedObject &Library) {
  return redirect(
      Library, lookUp(Library, "__cudaRegisterFatBinaryEnd"),
      [](StringRef Name) {
        return any_of(Calls, [&](StringRef C) { return Name.starts_with(C); });
      });
}

static void followGraphs(const LoadedObject &Library) {
  // The two are one call under two names.
  auto Imports = Library.imports([](StringRef Name) {
    return Name == "cudaGraphInstantiate" ||
           Name == "cudaGraphInstantiateWithFlags";
  });
  if (!followCalls(Library) || Imports.empty())
    return;
  HookedInstantiate =
      reinterpret_cast<decltype(HookedInstantiate)>(*Imports.front().Slot);
  replaceImports(Library, Imports, reinterpret_cast<void *>(instantiate));
}

static void catchAccessor(const LoadedObject &Library) {
  RealAccessor = reinterpret_cast<decltype(RealAccessor)>(
      lookUp(Library, Accessor.data()));
  auto Imports = Library.imports([](StringRef N) { return N == Accessor; });
  CatchesAccessor =
      RealAccessor &&
      replaceImports(Library, Imports, reinterpret_cast<void *>(handOut));
}

void followPyTorch() {
  auto Once = [](StringRef Name, std::atomic<bool> &Done, auto Follow) {
    if (auto Library = LoadedObject::find(
            [&](const LoadedObject &O) { return O.fileName() == Name; });
        Library && !Done.exchange(true))
      Follow(*Library);
  };
  static std::atomic<bool> Followed[3];
  static LoadWatch Loads;
  Loads.ifLoaded([&] {
    Once(Bindings, Followed[0], catchAccessor);
    Once(Core, Followed[1], followCalls);
    Once(Graphs, Followed[2], followGraphs);
  });
}

bool isPyTorchInstantiating() { return Instantiating; }

bool foreignCodeMayEditPyTorchGraphs() {
  static std::atomic<bool> Found;
  static LoadWatch Loads;
  Loads.ifLoaded([] {
    if (!Found && LoadedObject::find([](const LoadedObject &O) {
          return O.fileName() != Graphs &&
                 !(O.fileName() == Bindings && CatchesAccessor) &&
                 O.names(GraphClass);
        }))
      Found = true;
  });
  return Found;
}

} // namespace jitspec
