// ptxas does not know the block size, so it can end a few registers above a
// count at which another block would fit. With the size known, the kernel is
// assembled once to see where it stands, and again with the next limit down.

#include "Registers.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace jitspec {

/// Every GPU since Volta has four files of 512 registers a lane, and hands them
/// out in eights.
static unsigned residentBlocks(unsigned Registers, unsigned Threads) {
  return 512 / alignTo(Registers, 8) * 4 / divideCeil(Threads, 32);
}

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
  size_t Body = PTX.find("\n{", PTX.find(".entry "));
  if (Body == std::string::npos || StringRef(PTX).contains("maxnreg") ||
      StringRef(PTX).contains(".minnctapersm"))
    return false;
  PTX.insert(Body, "\n.maxnreg " + std::to_string(Limit));
  return true;
}

} // namespace jitspec
