#include "Registration.h"
#include "Errors.h"
#include "Managed.h"
#include "llvm/Frontend/Offloading/OffloadWrapper.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace jitspec;

Expected<std::string> jitspec::makeRegistrationObject(StringRef Fatbinary,
                                                      StringRef HostTriple) {
  TimeTraceScope Scope("Make registration object");
  Triple Host(HostTriple.empty() ? sys::getDefaultTargetTriple()
                                 : HostTriple.str());
  std::string Message;
  const Target *HostTarget = TargetRegistry::lookupTarget(Host, Message);
  if (!HostTarget)
    return makeError(Message);
  TargetOptions Options;
  Options.UseInitArray = true;
  std::unique_ptr<TargetMachine> Machine(
      HostTarget->createTargetMachine(Host, "", "", Options, Reloc::PIC_));

  LLVMContext Context;
  Module M("jitspec-registration", Context);
  M.setTargetTriple(Host);
  M.setDataLayout(Machine->createDataLayout());
  // cudart 13 has no functions to register textures and surfaces.
  if (Error E = offloading::wrapCudaBinary(
          M, {Fatbinary.data(), Fatbinary.size()},
          offloading::getOffloadEntryArray(M), /*Suffix=*/"",
          /*EmitSurfacesAndTextures=*/false))
    return E;
  adaptManagedRegistration(M);

  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   CodeGenFileType::ObjectFile))
    return makeError("cannot write an object for " + Host.str());
  Passes.run(M);
  return Object.str().str();
}
