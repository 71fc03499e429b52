#include "Reasons.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(DropReason) {
  static constexpr StringLiteral Names[] = {
      "slower",  "same-code", "larger-stack", "launch-refused",
      "failure", "differs",   "spills",       "faulted"};
  return Names;
}

ArrayRef<StringLiteral> sentences(DropReason) {
  static constexpr StringLiteral Texts[] = {
      "slower",
      "same code as another",
      "it needs a larger stack than the program",
      "it cannot take the program's launch",
      "",
      "its results differ from the generic kernel's",
      "it spills too many registers",
      "the GPU faulted during its trial"};
  return Texts;
}

ArrayRef<StringLiteral> enumNames(DeclineReason) {
  static constexpr StringLiteral Names[] = {
      "values-keep-changing", "tied-to-module",
      "several-definitions",  "failure",
      "reads-constant",       "too-short"};
  return Names;
}

ArrayRef<StringLiteral> sentences(DeclineReason) {
  static constexpr StringLiteral Texts[] = {
      "its values keep changing",
      "it is tied to its module: ",
      "the program has several definitions of it that differ",
      "",
      "a variant would be slow to read the constant ",
      "its launches are too short to time"};
  return Texts;
}

} // namespace jitspec
