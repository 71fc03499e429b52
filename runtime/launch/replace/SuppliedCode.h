// A function body that the program gave at run time, and what it compiles to
// for each module that takes it.

#ifndef JITSPEC_LAUNCH_SUPPLIEDCODE_H
#define JITSPEC_LAUNCH_SUPPLIEDCODE_H

#include "Request.h"
#include <map>
#include <mutex>

namespace jitspec {

struct Services;

class SuppliedCode {
public:
  SuppliedCode(Services &Support, Body Given);

  /// The checked body. Waits for the compiler the first time.
  llvm::Expected<Body> compiledFor(const BitcodeImage &Image, Arch GPU);

  /// Never used again, and never 0.
  const uint64_t ID;
  const Body Given;

private:
  Services &Support;
  std::mutex Mutex;
  std::map<std::pair<std::string, Arch>, Body> Compiled; ///< By module hash.
};

} // namespace jitspec

#endif
