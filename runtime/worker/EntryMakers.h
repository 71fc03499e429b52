// Runs the compilers, and records what they made as an entry.

#ifndef JITSPEC_WORKER_ENTRYMAKERS_H
#define JITSPEC_WORKER_ENTRYMAKERS_H

#include "Settings.h"
#include "SourceRequest.h"

namespace jitspec {

llvm::Expected<Entry> makeEntry(const BitcodeImage &Image,
                                const KeyInputs &Inputs,
                                const Settings &Config);

/// Always gives a cubin.
llvm::Expected<Entry> makeEntry(const SourceRequest &Request,
                                const Settings &Config);

} // namespace jitspec

#endif
