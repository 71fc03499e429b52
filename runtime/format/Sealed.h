// The envelope of everything that jitspec stores or sends: a magic string, a
// version, a text head and a binary body, each of the two with a checksum.

#ifndef JITSPEC_FORMAT_SEALED_H
#define JITSPEC_FORMAT_SEALED_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

struct SealedFormat {
  llvm::StringLiteral Magic; ///< Exactly 8 bytes.
  uint32_t Version;          ///< Written; versions 1 to this one are read.
  llvm::StringLiteral Name;  ///< For error messages.
};

constexpr size_t SealedHeaderSize = 48;

/// Views into the bytes that were opened.
struct Sealed {
  uint32_t Version = 0;
  llvm::StringRef Head, Body;
  uint64_t BodyChecksum = 0;

  size_t size() const { return SealedHeaderSize + Head.size() + Body.size(); }
  llvm::Error verifyBody(const SealedFormat &Format) const;
};

std::string seal(const SealedFormat &Format, llvm::StringRef Head,
                 llvm::StringRef Body);

/// Opens the envelope at the start of \p Bytes. The body is not touched, so a
/// mapped file is not paged in.
llvm::Expected<Sealed> unsealHead(const SealedFormat &Format,
                                  llvm::StringRef Bytes);

/// As unsealHead, and verifies the body too.
llvm::Expected<Sealed> unseal(const SealedFormat &Format,
                              llvm::StringRef Bytes);

} // namespace jitspec

#endif
