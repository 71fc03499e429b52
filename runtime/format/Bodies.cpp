#include "Bodies.h"
#include "Request.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(BodyKind) {
  static constexpr StringLiteral Names[] = {"source", "bitcode", "ptx",
                                            "cubin"};
  return Names;
}

std::string headerStamp(const Body &Compiled) {
  std::string Now;
  bool Changed = false;
  for (const IncludedFile &Header : Compiled.Headers) {
    auto Text = MemoryBuffer::getFile(Header.Path);
    std::string Hash = Text ? contentHash((*Text)->getBuffer()) : "missing";
    Changed |= Hash != Header.Hash;
    Now += Header.Path + '\0' + Header.Hash + Hash;
  }
  return Changed ? contentHash(Now) : "";
}

} // namespace jitspec
