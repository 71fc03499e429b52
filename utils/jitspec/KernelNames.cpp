#include "KernelNames.h"
#include "Manifest.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

/// The demangler recurses, so a crafted name could exhaust the stack.
static bool isMangled(StringRef Symbol) {
  return Symbol.starts_with("_Z") && Symbol.size() <= 16384;
}

std::string plainName(StringRef Symbol) {
  return isMangled(Symbol) ? demangle(withoutSuffix(Symbol)) : Symbol.str();
}

static std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  erase(Result, ' ');
  return Result;
}

static std::string take(char *Allocated) {
  std::string Text = Allocated ? withoutSpaces(Allocated) : "";
  std::free(Allocated);
  return Text;
}

bool namesKernel(StringRef Name, StringRef Symbol) {
  if (Name == Symbol)
    return true;
  std::string Stem = withoutSuffix(Symbol).str();
  ItaniumPartialDemangler Parts;
  if (!isMangled(Stem) || Parts.partialDemangle(Stem.c_str()))
    return false;
  std::string Wanted = withoutSpaces(Name);
  std::string Full = take(Parts.getFunctionName(nullptr, nullptr));
  std::string Scope = take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  std::string Bare = (Scope.empty() ? "" : Scope + "::") +
                     take(Parts.getFunctionBaseName(nullptr, nullptr));
  std::string Signature =
      Full + take(Parts.getFunctionParameters(nullptr, nullptr));
  return Wanted == "void" + Signature ||
         any_of(ArrayRef<StringRef>{Bare, Full, Signature},
                [&](StringRef Form) {
                  return !Wanted.empty() && Form.consume_back(Wanted) &&
                         (Form.empty() || Form.ends_with("::"));
                });
}

} // namespace jitspec
