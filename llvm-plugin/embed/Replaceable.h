// What the build records so that functions can be replaced at run time.

#ifndef JITSPEC_PLUGIN_REPLACEABLE_H
#define JITSPEC_PLUGIN_REPLACEABLE_H

#include "Manifest.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace jitspec {

/// Those that are annotated or marked.
llvm::SmallPtrSet<llvm::Function *, 4> findReplaceables(llvm::Module &M);

/// Turns the annotation of JITSPEC_REPLACEABLE into a function attribute.
void markReplaceables(llvm::Module &M);
bool isReplaceable(const llvm::Function &F);

/// Adds the variable FunctionTable, if the host could get hold of a pointer to
/// a function and a kernel could call it.
void addFunctionTable(llvm::Module &M);

/// Fills in the replaceables and the functions of the table.
void describeFunctions(const llvm::Module &M, ModuleInfo &Info);

/// The parts of a function's name, mangled or not.
struct FunctionName {
  std::string Plain;      ///< "physics::force".
  std::string Base;       ///< "force".
  std::string Parameters; ///< "(float, int)"; empty if it is not mangled.

  static FunctionName of(llvm::StringRef Symbol);
};

/// What a caller must agree on, as in "float (ptr, i32)".
std::string signatureOf(const llvm::Function &F);
std::string signatureOf(const llvm::CallBase &Call);

} // namespace jitspec

#endif
