// What the functions of the C API share: turning an llvm::Error into a status,
// and handing bytes to the caller.

#ifndef JITSPEC_API_APISUPPORT_H
#define JITSPEC_API_APISUPPORT_H

#include "Client.h"
#include "jitspec/jitspec.h"

struct jitspec_cache : jitspec::Client {
  using Client::Client;
};

namespace jitspec {

llvm::Error apiError(jitspec_status Status, const llvm::Twine &Message);

/// Keeps the message for jitspec_last_error(). An error not made by apiError()
/// gets its status from its errno value.
jitspec_status report(llvm::Error E);

/// JITSPEC_ERROR_INVALID_ARGUMENT, for a pointer that must not be null.
jitspec_status reportNull(llvm::StringRef Function);

llvm::Expected<Arch> parseArchArgument(const char *Text);

/// Each does nothing if \p To is null.
jitspec_status give(llvm::StringRef Bytes, jitspec_buffer *To);
jitspec_status give(llvm::StringRef Key, jitspec_key *To);

} // namespace jitspec

#endif
