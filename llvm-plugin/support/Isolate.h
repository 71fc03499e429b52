// Cuts a module down to the unit that is compiled, and connects a lone kernel
// to the variables of the home module.

#ifndef JITSPEC_PLUGIN_ISOLATE_H
#define JITSPEC_PLUGIN_ISOLATE_H

#include "DeviceModule.h"
#include "Request.h"

namespace jitspec {

/// The name of the table that format/AddressTable.h describes.
constexpr llvm::StringLiteral AddressTable = "__jitspec_addresses";

/// The variables and kernels of Unit::Home or Unit::Module.
llvm::SmallVector<llvm::GlobalValue *>
rootsOf(llvm::Module &M, Unit What, llvm::ArrayRef<KernelInfo> Kernels);

/// Whether a variant has the body or initializer of \p G. Of a variable that
/// can change, or that holds addresses, it has only the address.
bool isCopiedIntoVariant(llvm::GlobalValue &G);

/// Leaves one kernel and what it reaches, with a proxy of the same name for
/// each variable of the home module. \p M may be loaded lazily. The \p Exports
/// stay too, under their names.
llvm::Error isolateKernel(llvm::Module &M, const KernelInfo &Kernel,
                          llvm::ArrayRef<llvm::Function *> Exports = {});

/// Replaces the proxies by loads from the address table.
llvm::Error bindVariables(llvm::Module &M, const KernelInfo &Kernel);

} // namespace jitspec

#endif
