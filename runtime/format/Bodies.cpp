#include "Bodies.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(BodyKind) {
  static constexpr StringLiteral Names[] = {"source", "bitcode", "ptx",
                                            "cubin"};
  return Names;
}

} // namespace jitspec
