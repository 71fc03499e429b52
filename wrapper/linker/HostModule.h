// Small host objects that are written as IR.

#ifndef JITSPEC_WRAPPER_HOSTMODULE_H
#define JITSPEC_WRAPPER_HOSTMODULE_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace jitspec {

/// Compiles the module that \p Fill fills. An empty \p HostTriple stands for
/// this machine.
llvm::Expected<std::string>
makeHostObject(llvm::StringRef HostTriple,
               llvm::function_ref<llvm::Error(llvm::Module &)> Fill);

/// A local function that only returns.
llvm::Function *addFunction(llvm::Module &M, const llvm::Twine &Name,
                            llvm::ArrayRef<llvm::Type *> Parameters = {},
                            bool IsVariadic = false);

/// A local variable.
llvm::GlobalVariable *addZeroed(llvm::Module &M, llvm::Type *Type,
                                const llvm::Twine &Name);

/// A variable for the other objects of the host link, unless \p M has it.
llvm::GlobalVariable *define(llvm::Module &M, const llvm::Twine &Name,
                             llvm::Constant *Value, bool Weak = true);
llvm::GlobalVariable *defineByte(llvm::Module &M, const llvm::Twine &Name,
                                 uint8_t Value, bool Weak = true);

/// The address of a symbol of the host link, if it has one. That takes no
/// member from an archive, and never binds to a shared library.
llvm::Constant *weakReference(llvm::Module &M, const llvm::Twine &Name);

/// Whether the host link has the symbol of a weak reference.
llvm::Value *isLinked(llvm::IRBuilder<> &B, llvm::Value *Reference);

} // namespace jitspec

#endif
