#include "Remarks.h"
#include "ComputeManifest.h"
#include "Embedding.h"
#include "Hazards.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {

static constexpr const char *PassName = "jit-specialize";

Manifest previewManifest(const Module &M) {
  std::unique_ptr<Module> Copy = CloneModule(M);
  prepareForEmbedding(*Copy);
  return computeManifest(std::move(Copy), {}, {});
}

static std::vector<std::string> opportunities(const KernelInfo &Kernel) {
  std::vector<std::string> Found;
  for (const Field &F : Kernel.Fields)
    if (F.Weight)
      Found.push_back("argument " + fieldName(F.Param, F.Offset) + " (" +
                      join(map_range(F.Roles, nameOf<Role>), ", ") + ")");
  if (Kernel.BlockWeight)
    Found.emplace_back("the block size");
  if (Kernel.GridWeight)
    Found.emplace_back("the grid size");
  for (const Cell &C : Kernel.Cells) {
    std::string Text = C.At.isConstant()
                           ? "the contents of '" + demangle(C.At.Variable) + "'"
                           : "what argument " +
                                 fieldName(C.At.Param, C.At.Member) +
                                 " points to";
    if (C.canBeFact() && !is_contained(Found, Text))
      Found.push_back(Text);
  }
  if (any_of(Kernel.Fields,
             [](const Field &F) { return F.Kind == FieldKind::Pointer; }))
    Found.emplace_back("pointer alignment");
  if (Kernel.Touched.boundedPart().allowsDistinct())
    Found.emplace_back("distinct pointers");
  return Found;
}

template <class Remark>
static void say(const Function &Kernel, StringRef Name, const Twine &Text) {
  Remark R(PassName, Name, &Kernel);
  R << ("'" + demangle(Kernel.getName()) + "' " + Text).str();
  Kernel.getContext().diagnose(R);
}

void emitRemarks(const Module &M, bool Relocatable) {
  LLVMContext &Context = M.getContext();
  if (!Context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName) &&
      !Context.getLLVMRemarkStreamer())
    return;
  Manifest Preview = previewManifest(M);
  for (const Function &F : M) {
    if (!isKernel(F))
      continue;
    KernelInfo &Kernel = *std::ranges::lower_bound(
        Preview.Kernels, F.getName().str(), {}, &KernelInfo::Name);
    if (Relocatable)
      erase(Kernel.Hazards, Hazard::ExternalSymbol);
    std::vector<std::string> Found = opportunities(Kernel);
    if (!Kernel.Hazards.empty())
      say<OptimizationRemarkMissed>(
          F, "Hazard",
          "cannot be specialized: it " +
              join(map_range(Kernel.Hazards, explain), " and "));
    else if (Found.empty())
      say<OptimizationRemarkMissed>(F, "NoFacts",
                                    "has nothing worth specializing on");
    else
      say<OptimizationRemark>(F, "Facts",
                              "can be specialized on " + join(Found, ", "));
  }
}

} // namespace jitspec
