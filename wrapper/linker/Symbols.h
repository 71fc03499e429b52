// The global symbols of a piece of host or device code.

#ifndef JITSPEC_WRAPPER_SYMBOLS_H
#define JITSPEC_WRAPPER_SYMBOLS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>
#include <vector>

namespace jitspec {

struct SymbolNames {
  std::vector<std::string> Defined;
  std::vector<std::string> Needed; ///< A weak reference needs nothing.
};

/// \p Buffer holds ELF or bitcode.
llvm::Error readSymbols(llvm::MemoryBufferRef Buffer, SymbolNames &Names);

void readPtxSymbols(llvm::StringRef Ptx, SymbolNames &Names);

} // namespace jitspec

#endif
