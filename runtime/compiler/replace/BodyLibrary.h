// Bodies that LLVM cannot read, PTX and relocatable cubins, are libraries that
// the assembler links with the kernel.

#ifndef JITSPEC_COMPILER_BODYLIBRARY_H
#define JITSPEC_COMPILER_BODYLIBRARY_H

#include "Bodies.h"
#include "SharedVariables.h"

namespace jitspec {

struct LibrarySymbols {
  std::vector<std::string> Functions; ///< Those that it exports.
  std::vector<std::string> NeededFunctions, NeededVariables;
};

/// Fails if \p Library is damaged, has state of its own or cannot run on \p
/// GPU.
llvm::Expected<LibrarySymbols> readLibrary(const Body &Library, Arch GPU);

/// In PTX that was compiled from source, turns the definitions of the program's
/// own variables into declarations.
void deferLibraryToProgram(Body &Compiled, const SharedVariables &Sharing);

/// Makes \p PTX reach the program's variables through the address table.
llvm::Expected<std::string> bindLibrary(llvm::StringRef PTX,
                                        const ModuleInfo &Program);

} // namespace jitspec

#endif
