#include "StandIn.h"
#include "Errors.h"
#include "LoadedObject.h"

using namespace llvm;

namespace jitspec {

static bool isStatic(const Cudart &Runtime) {
  std::optional<LoadedObject> File = LoadedObject::holding(Runtime.identity());
  // A program without PIE may hold a stub of the shared cudart's function.
  auto IsIdentity = [](StringRef N) {
    return N == "__cudaRegisterFatBinaryEnd";
  };
  return File && !File->fileName().starts_with("libcudart") &&
         File->imports(IsIdentity).empty();
}

Error StandIn::checkPossible(const Cudart &Runtime) {
  if (staticTakesLateModules(Runtime.version()) || !isStatic(Runtime))
    return Error::success();
  return makeError("the static cudart of CUDA 12 takes no new kernels at run "
                   "time, so link with the shared one");
}

StandIn::StandIn(const Cudart &Runtime, const Image &Code,
                 ArrayRef<std::string> Kernels, ArrayRef<Variable> Variables)
    : Runtime(Runtime), Fatbinary(writeFatbinary(Code)) {
  Wrapper.Fatbinary = Fatbinary.data();
  Handle = Runtime.RegisterFatBinary(&Wrapper);
  // A name's own storage is unique and stable, so it serves as its address.
  auto Intern = [&](StringRef Name, const void *Address = nullptr) {
    auto &Entry = *Symbols.try_emplace(Name).first;
    Entry.second = Address ? Address : Entry.getKeyData();
    return const_cast<char *>(Entry.getKeyData());
  };
  for (const std::string &Kernel : Kernels) {
    char *Name = Intern(Kernel);
    Runtime.RegisterFunction(Handle, Name, Name, Name, -1, nullptr, nullptr,
                             nullptr, nullptr, nullptr);
  }
  for (const auto &[Info, ManagedPointer] : Variables) {
    char *Name = Intern(Info.Name, ManagedPointer);
    if (ManagedPointer)
      Runtime.RegisterManagedVar(Handle, ManagedPointer, Name, Name, 0,
                                 Info.Size, Info.Constant, 0);
    else
      Runtime.RegisterVar(Handle, Name, Name, Name, 0, Info.Size, Info.Constant,
                          0);
  }
  Runtime.RegisterFatBinaryEnd(Handle);
}

StandIn::~StandIn() { Runtime.UnregisterFatBinary(Handle); }

const void *StandIn::find(StringRef Name) const { return Symbols.lookup(Name); }

uint64_t StandIn::address(StringRef Name) const {
  const void *Symbol = find(Name);
  void *Address = nullptr;
  if (Symbol && Symbol != Symbols.find(Name)->getKeyData()) {
    Runtime.InitModule(Handle); // Fills in the pointers to managed variables.
    Address = *static_cast<void *const *>(Symbol);
  } else if (Symbol) {
    Runtime.GetSymbolAddress(&Address, Symbol);
  }
  return reinterpret_cast<uint64_t>(Address);
}

} // namespace jitspec
