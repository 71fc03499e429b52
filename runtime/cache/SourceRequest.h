// A user's own PTX or CUDA source, to be compiled by way of the cache. All that
// the compiler may read is in the request, or the key could not cover it.

#ifndef JITSPEC_CACHE_SOURCEREQUEST_H
#define JITSPEC_CACHE_SOURCEREQUEST_H

#include "Entry.h"

namespace jitspec {

struct SourceHeader {
  std::string Name;
  Blob Text;
};

struct SourceRequest {
  Language From = Language::PTX;
  /// Shown in listings. It is not in the key, so the compiler never sees it.
  std::string Name;
  std::string Text;
  Arch GPU;
  std::vector<std::string> Options; ///< For the assembler or for NVRTC.
  std::vector<SourceHeader> Headers;
  std::vector<std::string> NameExpressions;

  /// Refuses a request whose result would depend on more than its key.
  llvm::Error check() const;
  SourceKeyInputs keyInputs() const;
  /// An entry with everything but the results.
  Entry emptyEntry() const;
};

std::string writeSourceRequest(const SourceRequest &Request);
llvm::Expected<SourceRequest> readSourceRequest(llvm::StringRef Bytes);

/// The entry that \p Request would give, with a cubin compiled elsewhere.
llvm::Expected<Entry> adoptCubin(const SourceRequest &Request,
                                 llvm::StringRef Cubin);

template <class IO> void mapRecord(IO &Map, SourceHeader &H) {
  Map("name", H.Name);
  Map("text", H.Text);
}

/// Leaves out the text, which is the body of the message.
template <class IO> void mapRecord(IO &Map, SourceRequest &R) {
  Map("from", R.From);
  Map("name", R.Name);
  Map("arch", R.GPU);
  Map("options", R.Options);
  Map("headers", R.Headers);
  Map("expressions", R.NameExpressions);
}

} // namespace jitspec

#endif
