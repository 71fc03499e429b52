// The address in JITSPEC_REMOTE. It may hold a password, so no message ever
// quotes it.

#ifndef JITSPEC_WORKER_REMOTEADDRESS_H
#define JITSPEC_WORKER_REMOTEADDRESS_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

struct RemoteAddress {
  std::string Host;
  unsigned Port = 6379;
  unsigned Database = 0;
  std::string User, Password;

  static llvm::Expected<RemoteAddress> parse(llvm::StringRef URL);
  /// "host:port", which is safe to show.
  std::string str() const;
};

} // namespace jitspec

#endif
