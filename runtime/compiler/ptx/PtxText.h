// Just enough of PTX's syntax to find its symbols. The assembler judges the
// rest.

#ifndef JITSPEC_COMPILER_PTXTEXT_H
#define JITSPEC_COMPILER_PTXTEXT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace jitspec {

/// Blanks the comments, so that positions and line numbers stay.
std::string withoutComments(llvm::StringRef PTX);

/// Directives, labels, instructions and the heads of functions, each without
/// its semicolon. \p Text must have no comments.
llvm::SmallVector<llvm::StringRef> statementsOf(llvm::StringRef Text);

/// In global or constant memory.
bool declaresVariable(llvm::StringRef Statement);

/// Of such a variable or of a function; otherwise empty.
llvm::StringRef declaredName(llvm::StringRef Statement);

/// Where \p Name first stands as a whole word, or npos.
size_t findName(llvm::StringRef Statement, llvm::StringRef Name);

/// In bytes; 0 if the declaration of the variable does not say.
uint64_t declaredSize(llvm::StringRef Statement);

/// \p Name must not lie in \p Text.
void renameSymbol(std::string &Text, llvm::StringRef Name, llvm::StringRef To);

/// Where the line begins that opens the body of the first kernel, or npos.
size_t findKernelBody(llvm::StringRef PTX);

/// Makes \p Statement the first in that body, which must exist.
void prependToKernel(std::string &PTX, llvm::StringRef Statement);

} // namespace jitspec

#endif
