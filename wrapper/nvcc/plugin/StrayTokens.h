#ifndef JITSPEC_NVCC_STRAYTOKENS_H
#define JITSPEC_NVCC_STRAYTOKENS_H

#include "Lookahead.h"

namespace jitspec {

/// Mends a launch that an editor has spread out, as in `kernel<< <1, 1>> >()`,
/// and drops a `#pragma unroll` that cannot apply.
class StrayTokens {
public:
  explicit StrayTokens(clang::Preprocessor &PP) : PP(PP) {}

  /// May put another token in the place of \p Next.
  void see(clang::Token &Next, clang::tok::TokenKind Previous);

private:
  void dropIfUseless(clang::Token &Hint);

  clang::Preprocessor &PP;
  bool InSpreadLaunch = false;
};

} // namespace jitspec

#endif
