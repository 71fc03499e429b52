// In `*(float4 *)&Bytes[I]`, clang keeps the alignment of the array, and makes
// sixteen accesses of one byte. nvcc takes the alignment of the new type.

#ifndef JITSPEC_NVCC_ALIGNEDCASTS_H
#define JITSPEC_NVCC_ALIGNEDCASTS_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitspec {

/// Makes the casts in \p F do as nvcc's, except those of local variables, which
/// nvcc may keep in registers, where no access is misaligned.
void alignCasts(clang::FunctionDecl &F);

} // namespace jitspec

#endif
