// The kernel's first instruction waits until all before it is done and visible,
// so only its start overlaps. This is an edit of the PTX because LLVM, like
// ptxas, would move a load from read-only memory above the wait. What is
// read-only for this kernel may be what the one before it writes.

#include "Overlap.h"
#include "PtxText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

bool awaitPredecessor(std::string &PTX, Arch GPU) {
  constexpr unsigned Hopper = 90;
  constexpr StringLiteral ReadOnly = "ld.global.nc.", Target = "\n.target sm_";
  size_t Number = PTX.find(Target);
  if (GPU.SM < Hopper || Number == std::string::npos ||
      findKernelBody(PTX) == std::string::npos)
    return false;
  std::string Coherent = join(split(StringRef(PTX), ReadOnly), "ld.global.");
  // These read through that cache too, and have no other form.
  for (StringRef Read : {".nc.", "ldu.", "tex.", "tld4."})
    if (StringRef(Coherent).contains(Read))
      return false;
  PTX = std::move(Coherent);
  // Only the assembler sees this target: the program asks the generic kernel.
  Number += Target.size();
  unsigned Built = 0;
  if (StringRef Rest = StringRef(PTX).substr(Number);
      !Rest.consumeInteger(10, Built) && Built < Hopper)
    PTX.replace(Number, 2, "90");
  prependToKernel(PTX, "griddepcontrol.wait;");
  return true;
}

} // namespace jitspec
