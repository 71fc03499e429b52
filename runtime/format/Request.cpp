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

KeyInputs KeyInputs::of(const ModuleInfo &Module, const CompileRequest &Request,
                        StringRef KernelHash) {
  KeyInputs Inputs{Request, Module.Hash, Module.Target, Module.Flags,
                   buildID().str()};
  if (Request.What == Unit::Home)
    Inputs.CodeHash = Module.HomeHash;
  else if (Request.What == Unit::Kernel && !Request.addsCode())
    Inputs.CodeHash = KernelHash;
  return Inputs;
}

Expected<KeyInputs> KeyInputs::of(const BitcodeImage &Image,
                                  const CompileRequest &Request) {
  if (Request.What != Unit::Kernel)
    return of(Image.module(), Request, "");
  Expected<KernelInfo> Kernel = Image.kernel(Request.Kernel);
  if (!Kernel)
    return Kernel.takeError();
  return of(Image.module(), Request, Kernel->Hash);
}

std::string KeyInputs::key() const { return contentHash(toJsonText(*this)); }

std::string contentHash(StringRef Bytes) {
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Bytes)),
               /*LowerCase=*/true);
}

} // namespace jitspec
