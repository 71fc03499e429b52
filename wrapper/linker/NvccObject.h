// An object of `nvcc -dc` holds a fatbinary of relocatable cubins and PTX. Its
// constructor passes a callback to a function that the device link must define,
// and the callback registers the object's kernels and variables.

#ifndef JITSPEC_WRAPPER_NVCCOBJECT_H
#define JITSPEC_WRAPPER_NVCCOBJECT_H

#include "LinkObject.h"

namespace jitspec {

/// That function, and a variable in the object. The same ID follows both.
inline constexpr llvm::StringLiteral NvccRegisterPrefix =
                                         "__cudaRegisterLinkedBinary_",
                                     NvccWrapperPrefix = "__fatbinwrap_";

/// Adds that code to \p Object, whose host symbols have been read.
void readNvccCode(llvm::MemoryBufferRef Buffer, LinkObject &Object);

/// nvcc names a kernel's host stub as the kernel, and clang does not. This lets
/// each of nvcc's objects define the names that the others launch it by.
void addForeignStubs(llvm::ArrayRef<LinkObject *> Objects);

} // namespace jitspec

#endif
