// Registration, the choice of an image for each context, and lazy loading.

#include "Cudart.h"
#include <dlfcn.h>

using namespace fake;

namespace {

struct Fatbinary {
  const void *Data;
  std::map<uint64_t, Module *> ByContext;
};

struct Symbol {
  Fatbinary *Parent;
  const char *Name;
};

// The first registration of an address counts.
std::multimap<const void *, Symbol> &symbols() {
  static auto *Instance = new std::multimap<const void *, Symbol>;
  return *Instance;
}

CUresult loadModule(Fatbinary &Binary, CUmodule &Out) {
  TRY(enterContext());
  Context &Current = *currentContext();
  Module *&Loaded = Binary.ByContext[Current.Id];
  if (!Loaded) {
    auto Read = readCode(Binary.Data, machine().Archs[Current.Device]);
    if (!Read)
      return CUDA_ERROR_NO_BINARY_FOR_GPU;
    Dl_info File;
    Loaded = Current.load(*Read, !dladdr(Binary.Data, &File) ? "registered"
                                 : Read->IsPTX               ? "embedded-ptx"
                                                             : "embedded-sass");
  }
  return give(&Out, Loaded);
}

CUresult lookUp(const void *Host, cudaError_t IfUnknown, CUmodule &Parent,
                const char *&Name) {
  TRY(enterContext());
  auto [It, End] = symbols().equal_range(Host);
  if (It == End)
    return CUresult(IfUnknown);
  Name = It->second.Name;
  return loadModule(*It->second.Parent, Parent);
}

} // namespace

CUresult fake::findKernel(CUfunction &Kernel, const void *Stub) {
  CUmodule Parent;
  const char *Name;
  TRY(lookUp(Stub, cudaErrorInvalidResourceHandle, Parent, Name));
  TRY(cuModuleGetFunction(&Kernel, Parent, Name));
  as<Function>(Kernel).HostStub = Stub;
  return CUDA_SUCCESS;
}

CUresult fake::findVariable(CUdeviceptr &Address, size_t &Size,
                            const void *Shadow) {
  CUmodule Parent;
  const char *Name;
  TRY(lookUp(Shadow, cudaErrorInvalidSymbol, Parent, Name));
  return cuModuleGetGlobal(&Address, &Size, Parent, Name);
}

extern "C" {

void *__cudaRegisterFatBinary(const void *const *Wrapper) {
  return new Fatbinary{Wrapper[1]};
}

void __cudaRegisterFatBinaryEnd(void *) {}

void __cudaUnregisterFatBinary(void *Handle) {
  Call Entered;
  std::erase_if(symbols(),
                [&](const auto &Item) { return Item.second.Parent == Handle; });
  for (auto [Id, Loaded] : as<Fatbinary>(Handle).ByContext)
    if (Loaded) {
      if (Loaded->Label.starts_with("registered"))
        trace("unload " + Loaded->Label);
      Loaded->Destroyed = true;
    }
}

void __cudaRegisterFunction(void *Handle, const void *Stub, const char *,
                            const char *Name) {
  Call Entered;
  symbols().emplace(Stub, Symbol{&as<Fatbinary>(Handle), Name});
}

void __cudaRegisterVar(void *Handle, const void *Shadow, const char *,
                       const char *Name) {
  __cudaRegisterFunction(Handle, Shadow, Name, Name);
}

char __cudaInitModule(void *Handle) {
  Call Entered;
  CUmodule Loaded;
  return !loadModule(as<Fatbinary>(Handle), Loaded);
}

} // extern "C"
