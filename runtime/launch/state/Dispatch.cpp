#include "Dispatch.h"
#include "Context.h"
#include "CudaVersion.h"
#include "Home.h"
#include "Services.h"

namespace jitspec {

bool Dispatch::load() {
  // A stock build loads the kernel too.
  Ledger::Meter Loading(Where.Support.Books, std::nullopt);
  CUfunction Function = nullptr;
  if (Runtime.GetFuncBySymbol(&Function, Handle) != cudaSuccess)
    return false;
  Loaded.Beside = &Where.Beside;
  Loaded.load(Function, Where.Multiprocessors);
  if (Runtime.hasUnseenCallers())
    Loaded.expose();
  return true;
}

void Dispatch::specialize(Home &Origin, KernelInfo Kernel,
                          CompileRequest Generic,
                          std::vector<uint64_t> Addresses) {
  assert(Loaded.Function && !Tuning && Generic.isGeneric());
  Loaded.DeclaredThreads = Kernel.DeclaredThreads;
  Tuning = std::make_shared<Specializer>(
      Subject{*Origin.bitcode(), Origin.sassFits(), std::move(Kernel), Loaded,
              std::move(Generic), std::move(Addresses), Where.DeviceName},
      Specializer::Collaborators{Where.Support, Where.Gate, Where.Stopwatches,
                                 Where.Pinned, Where.Polled});
}

bool Dispatch::setAttribute(CUfunction_attribute Name, int Value) const {
  // A value set through the driver rules launches from then on, whatever cudart
  // is told, and cudaFuncGetAttributes does not show it.
  if (Runtime.Size <= offsetof(Cudart, FuncSetAttribute))
    return driver().FuncSetAttribute(Loaded.Function, Name, Value) ==
           CUDA_SUCCESS;
  bool HadError = Runtime.PeekAtLastError() != cudaSuccess;
  auto InCudart = cudaFuncAttribute(SharedMemoryMode::toCudart(Name));
  if (Runtime.FuncSetAttribute(Handle, InCudart, Value) == cudaSuccess)
    return true;
  if (!HadError)
    Runtime.GetLastError();
  return false;
}

} // namespace jitspec
