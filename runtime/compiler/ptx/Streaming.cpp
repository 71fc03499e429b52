#include "Streaming.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

void markStreaming(std::string &PTX, unsigned Which) {
  for (auto [Bit, Access] :
       {std::pair{1U, "\tld.global."}, {2U, "\tst.global."}})
    // An access that has a hint already goes on in another way.
    for (StringRef Rest : {"b", "v2", "v4", "nc.b", "nc.v"})
      if (std::string Plain = Access + Rest.str(); Which & Bit)
        PTX = join(split(StringRef(PTX), Plain), Access + ("cs." + Rest).str());
}

} // namespace jitspec
