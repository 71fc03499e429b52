// ptxas does not know the block size, so it can end a few registers above a
// count at which another block would fit. With the size known, the kernel is
// assembled once to see where it stands, and again with the next limit down.

#include "Registers.h"
#include "Occupancy.h"
#include "PtxText.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace jitspec {

std::optional<unsigned> tighterLimit(unsigned Registers, unsigned Threads) {
  constexpr unsigned Fewest = 32;
  if (Registers <= Fewest)
    return std::nullopt;
  unsigned Now = residentBlocks(Registers, Threads);
  for (unsigned Limit = alignDown(Registers, 8); Limit >= Fewest; Limit -= 8)
    if (unsigned Then = residentBlocks(Limit, Threads);
        Then > Now && Then * 5 >= Now * 6)
      return Limit;
  return std::nullopt;
}

bool limitRegisters(std::string &PTX, unsigned Limit) {
  size_t Body = findKernelBody(PTX);
  if (Body == std::string::npos || StringRef(PTX).contains("maxnreg") ||
      StringRef(PTX).contains(".minnctapersm"))
    return false;
  PTX.insert(Body, "\n.maxnreg " + std::to_string(Limit));
  return true;
}

bool spillToShared(std::string &PTX, std::optional<unsigned> Limit,
                   unsigned Threads) {
  constexpr StringLiteral Version = "\n.version ", First = "9.0";
  StringRef Text = PTX;
  size_t Body = findKernelBody(PTX), Number = Text.find(Version);
  // How much shared memory is left must be known.
  if (Body == std::string::npos || Number == std::string::npos ||
      !Text.contains(".maxntid") || Text.contains(".extern .shared"))
    return false;
  if (Limit && !Text.contains(".minnctapersm"))
    PTX.insert(Body, "\n.minnctapersm " +
                         std::to_string(residentBlocks(*Limit, Threads)));
  Number += Version.size();
  if (PTX[Number + 1] == '.' && PTX[Number] < First.front())
    PTX.replace(Number, First.size(), First);
  prependToKernel(PTX, ".pragma \"enable_smem_spilling\";");
  return true;
}

} // namespace jitspec
