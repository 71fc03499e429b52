// Why a variant left its race, and why a kernel gets no variants. Code and
// files use the names; the sentences are only for people.

#ifndef JITSPEC_POLICY_REASONS_H
#define JITSPEC_POLICY_REASONS_H

#include "Json.h"

namespace jitspec {

enum class DropReason : uint8_t {
  Slower,
  SameCode,
  LargerStack,
  LaunchRefused,
  Failure, ///< It could not be compiled or loaded.
  Differs, ///< JITSPEC_VERIFY or a replay has found so.
  Spills,
  Faulted,
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(DropReason);
llvm::ArrayRef<llvm::StringLiteral> sentences(DropReason);

enum class DeclineReason : uint8_t {
  ValuesKeepChanging,
  TiedToModule, ///< The detail is the hazard.
  SeveralDefinitions,
  Failure,
  ReadsConstant, ///< The detail is the variable.
  TooShort,
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(DeclineReason);
llvm::ArrayRef<llvm::StringLiteral> sentences(DeclineReason);

template <class Reason> struct Explained {
  Reason Why{};
  std::string Detail; ///< Such as a compiler's message.

  std::string text() const {
    return sentences(Why)[static_cast<size_t>(Why)].str() + Detail;
  }
};
using Drop = Explained<DropReason>;
using Decline = Explained<DeclineReason>;

/// Whether the next run would drop the variant again, whatever else has
/// changed.
inline bool isFinal(DropReason Why) {
  return Why != DropReason::LaunchRefused && Why != DropReason::Failure;
}

template <class IO, class Reason>
void mapRecord(IO &Map, Explained<Reason> &E) {
  Map("reason", E.Why);
  Map("detail", E.Detail);
}

} // namespace jitspec

#endif
