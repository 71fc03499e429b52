// How a kernel reads its by-value structs and lambdas.

#ifndef JITSPEC_PLUGIN_PARAMETERS_H
#define JITSPEC_PLUGIN_PARAMETERS_H

#include "llvm/IR/Function.h"
#include <optional>

namespace llvm {
class CallInst;
class LoadInst;
class PassBuilder;
} // namespace llvm

namespace jitspec {

uint32_t parameterSize(const llvm::Argument &Param);

/// Whether \p Param is passed by value and keeps the value it was launched
/// with.
bool isUnchangedStruct(const llvm::Argument &Param);

struct ParameterPlace {
  const llvm::Argument *Param;
  uint64_t Offset;
};

/// Where \p Load reads, if that is a fixed place inside a by-value parameter.
std::optional<ParameterPlace> placeOf(const llvm::LoadInst &Load);

/// The scalar parameter that \p V is, or the place from which it is loaded.
std::optional<ParameterPlace> sourceOf(const llvm::Value &V);

/// The integer divisions and remainders whose divisor is not constant, but is
/// worked out from the parameters alone.
llvm::SmallVector<llvm::Instruction *>
divisionsByParameters(llvm::Function &Kernel);

/// Makes the kernel use a local copy of \p Param, and returns the memcpy.
llvm::CallInst *copyParameter(llvm::Argument &Param);

/// Replaces each local that is only a copy of part of an unchanged parameter by
/// that part. Such a copy lands in local memory if it is indexed by a variable.
bool forwardParameterCopies(llvm::Function &Kernel);

/// Gives the kernel a local copy of each by-value parameter that it may change,
/// as the back end would, so that SROA can turn reads into loads of the
/// original.
bool copyChangedParameters(llvm::Function &Kernel);

/// Has the pipelines of \p Builder forward the copies of parameters, and copy
/// those that the kernel stores to. The back end does that too late to remove
/// the copies of members that are never read.
void keepParametersOffStack(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
