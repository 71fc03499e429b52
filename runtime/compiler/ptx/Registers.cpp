// ptxas does not know the block size, so it can end a few registers above a
// count at which another block would fit. With the size known, the kernel is
// assembled once to see where it stands, and again with the next limit down.

#include "Registers.h"
#include "Occupancy.h"
#include "PtxText.h"
#include "llvm/ADT/StringExtras.h"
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

/// ptxas lays the spills out by whole warps, but makes room only for as many
/// threads as the bound names.
static bool boundByWholeWarps(std::string &PTX) {
  constexpr StringLiteral Directive = "\n.maxntid ";
  size_t Start = PTX.find(Directive);
  if (Start == std::string::npos)
    return false;
  Start += Directive.size();
  StringRef Sizes = StringRef(PTX).substr(Start).split('\n').first;
  uint64_t Threads = 1;
  for (StringRef Text : split(Sizes, ',')) {
    unsigned Size = 0;
    if (Text.trim().getAsInteger(10, Size))
      return false;
    Threads *= Size;
  }
  if (Threads % 32)
    PTX.replace(Start, Sizes.size(), std::to_string(alignTo(Threads, 32)));
  return true;
}

bool spillToShared(std::string &PTX, std::optional<unsigned> Limit,
                   unsigned Threads) {
  constexpr StringLiteral Version = "\n.version ", First = "9.0";
  // How much shared memory is left must be known.
  if (StringRef(PTX).contains(".extern .shared") || !boundByWholeWarps(PTX))
    return false;
  StringRef Text = PTX;
  size_t Body = findKernelBody(PTX), Number = Text.find(Version);
  if (Body == std::string::npos || Number == std::string::npos)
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
