#include "HeaderStamp.h"
#include "Entry.h"
#include "FileIO.h"

using namespace llvm;

namespace jitspec {

std::string headerStamp(const Body &Compiled) {
  std::string Now;
  bool Changed = false;
  for (const IncludedFile &Header : Compiled.Headers) {
    auto Text = expectedToOptional(readWholeFile(Header.Path, MaxEntrySize));
    std::string Hash = Text ? contentHash(*Text) : IncludedFile::Missing.str();
    Changed |= Hash != Header.Hash;
    Now += Header.Path + '\0' + Header.Hash + Hash;
  }
  return Changed ? contentHash(Now) : "";
}

} // namespace jitspec
