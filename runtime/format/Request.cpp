#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(Unit) {
  static constexpr StringLiteral Names[] = {"kernel", "home", "module", "body"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(CodeKind) {
  static constexpr StringLiteral Names[] = {"cubin", "ptx", "body"};
  return Names;
}

Expected<KeyInputs> KeyInputs::of(const BitcodeImage &Image,
                                  const CompileRequest &Request) {
  const ModuleInfo &Module = Image.module();
  KeyInputs Inputs{Request, Module.Hash, Module.Target, Module.Flags,
                   buildID().str()};
  if (Request.What == Unit::Home) {
    Inputs.CodeHash = Module.HomeHash;
  } else if (Request.What == Unit::Kernel) {
    Expected<KernelInfo> Kernel = Image.kernel(Request.Kernel);
    if (!Kernel)
      return Kernel.takeError();
    if (!Request.addsCode())
      Inputs.CodeHash = Kernel->Hash;
  }
  return Inputs;
}

std::string KeyInputs::key() const { return contentHash(toJsonText(*this)); }

std::string contentHash(StringRef Bytes) {
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Bytes)),
               /*LowerCase=*/true);
}

} // namespace jitspec
