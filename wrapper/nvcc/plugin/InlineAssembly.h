#ifndef JITSPEC_NVCC_INLINEASSEMBLY_H
#define JITSPEC_NVCC_INLINEASSEMBLY_H

#include "Lookahead.h"

namespace jitspec {

/// Mends two liberties that nvcc allows in an asm statement: a register with
/// one %, as in "mov.u32 %0, %laneid;", and operands with no comma between.
class InlineAssembly {
public:
  explicit InlineAssembly(clang::Preprocessor &PP) : PP(PP) {}

  void see(const clang::Token &Next);

private:
  void escapeRegisters();

  clang::Preprocessor &PP;
  bool InStatement = false;
  unsigned Parentheses = 0;
};

} // namespace jitspec

#endif
