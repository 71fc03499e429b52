// Copies a program, and makes its bitcode images say that LLVM 99 wrote them.
//
// usage: jitspec-restamp IN OUT

#include "FileIO.h"
#include "Versions.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace jitspec;

int main(int Count, char **Args) {
  if (Count != 3)
    return 2;
  ExitOnError Check;
  std::string File = Check(readWholeFile(Args[1]));
  constexpr StringLiteral Ours = LLVM_VERSION_STRING;
  unsigned Images = 0;
  for (size_t At = 0; (At = File.find(ImageFormat.Magic, At)) != File.npos;
       ++At, ++Images) {
    Sealed Image = Check(unseal(ImageFormat, StringRef(File).substr(At)));
    std::string Head = Image.Head.str();
    Head.replace(Head.find(Ours), 2, "99");
    std::string New = seal(ImageFormat, Head, Image.Body);
    File.replace(At, New.size(), New);
  }
  Check(writeOutputFile(Args[2], File));
  return !Images;
}
