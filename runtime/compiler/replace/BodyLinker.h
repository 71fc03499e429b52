// Joins the code that a request adds to the program's module.

#ifndef JITSPEC_COMPILER_BODYLINKER_H
#define JITSPEC_COMPILER_BODYLINKER_H

#include "Request.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace llvm {
class AttributeList;
class CallBase;
class Constant;
class Function;
class FunctionType;
class Module;
} // namespace llvm

namespace jitspec {

class BodyLinker {
public:
  /// \p M may be loaded lazily.
  BodyLinker(llvm::Module &M, const ModuleInfo &Program, Arch GPU)
      : M(M), Program(Program), GPU(GPU) {}

  /// Leaves \p Kernel alone in the module, as isolateKernel does, with the
  /// request's bodies and callees in place.
  llvm::Error isolate(const KernelInfo &Kernel, const CompileRequest &Request);

  /// What the assembler must link the kernel with.
  std::vector<std::string> takeLibraries() { return std::move(Libraries); }

private:
  static bool namesDefault(llvm::StringRef Symbol);
  static llvm::Error checkParameters(llvm::StringRef Symbol,
                                     const llvm::Function &Model);
  static llvm::Error checkSignature(const llvm::Function &F,
                                    const llvm::Function &Model);

  llvm::Expected<llvm::Function *>
  add(const Body &New, llvm::FunctionType *Type, llvm::Function *Default);
  llvm::Expected<llvm::Constant *> resolve(const Callee &Given,
                                           const llvm::CallBase &Call);
  /// Makes a library's function take its arguments as callers pass them.
  static void copyInterface(llvm::Function &Import, llvm::AttributeList From);
  llvm::Error setCallees(llvm::Function &Kernel,
                         llvm::ArrayRef<Callee> Callees);
  llvm::Expected<llvm::Function *> addBitcode(const Body &New,
                                              llvm::Function *Default);
  llvm::Expected<llvm::Function *> addLibrary(const Body &New,
                                              llvm::FunctionType *Type,
                                              llvm::Function *Default);
  /// Makes the libraries' calls of a replaced function reach its new body.
  void forwardExports();
  llvm::Error checkReach(llvm::Function &Root, llvm::StringRef What);

  llvm::Module &M;
  const ModuleInfo &Program;
  Arch GPU;
  std::vector<std::string> Libraries;
  llvm::DenseMap<llvm::Function *, llvm::Function *> Replacements;
  /// What the libraries define, and what they call.
  llvm::SmallVector<llvm::Function *> Imports, Exports;
  /// By code and entry, as one body may be the target of several pointers.
  std::map<std::pair<std::string, std::string>, llvm::Function *> Added;
  /// Declarations by which bodies call a default, each with that default.
  llvm::SmallVector<std::pair<llvm::Function *, llvm::Function *>> Defaults;
};

} // namespace jitspec

#endif
