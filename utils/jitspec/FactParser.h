// Turns facts as people type them into Facts, checked against the manifest. A
// value that would have to be wrapped or guessed at is refused.

#ifndef JITSPEC_UTILS_FACTPARSER_H
#define JITSPEC_UTILS_FACTPARSER_H

#include "Facts.h"

namespace jitspec {

class FactParser {
public:
  FactParser(const KernelInfo &Kernel, const ModuleInfo &Module, Facts Start)
      : Kernel(Kernel), Module(Module), Result(std::move(Start)) {}

  /// Each takes FIELD=VALUE, where FIELD is INDEX or INDEX+OFFSET.
  llvm::Error addValue(llvm::StringRef Text);
  llvm::Error addAlignment(llvm::StringRef Text);
  llvm::Error addBound(llvm::StringRef Text);
  /// NAME=HEX. Missing bytes at the end are zeros.
  llvm::Error addConstant(llvm::StringRef Text);
  /// CELL=HEX, likewise.
  llvm::Error addCell(llvm::StringRef Text);

  /// In the order that the runtime has them, so that the key is the same.
  Facts take();

private:
  using MaskParser = llvm::function_ref<llvm::Error(
      const Field &, llvm::StringRef Value, FieldFact &)>;
  llvm::Error addField(llvm::StringRef Text, MaskParser Parse);
  /// Null for an argument that the kernel never reads.
  llvm::Expected<const Field *> findField(llvm::StringRef Name) const;

  const KernelInfo &Kernel;
  const ModuleInfo &Module;
  Facts Result;
};

/// X[,Y[,Z]], where a missing extent is 1 and * is any.
llvm::Expected<Extent> parseExtent(llvm::StringRef Text, Extent Limit);

} // namespace jitspec

#endif
