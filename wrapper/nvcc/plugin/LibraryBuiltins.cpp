// Clang calls a builtin that has an assembler label by that name, and links the
// parts of libdevice that are called. It still folds a call with constants.

#include "LibraryBuiltins.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

/// Those that the back end cannot lower, or lowers only approximately.
static constexpr StringRef MathFunctions[] = {
    "acos",   "acosh",  "asin",   "asinh",     "atan",  "atan2", "atanh",
    "cbrt",   "cos",    "cosh",   "erf",       "erfc",  "exp",   "exp10",
    "exp2",   "expm1",  "fdim",   "fmod",      "frexp", "hypot", "ilogb",
    "ldexp",  "lgamma", "llrint", "llround",   "log",   "log10", "log1p",
    "log2",   "logb",   "modf",   "nextafter", "pow",   "powi",  "remainder",
    "remquo", "scalbn", "sin",    "sincos",    "sinh",  "tan",   "tanh",
    "tgamma", "lrint",  "lround"};

static void redirect(Sema &S, const Twine &Name, const Twine &Symbol) {
  LookupResult Found(S, &S.Context.Idents.get(("__builtin_" + Name).str()),
                     SourceLocation(), Sema::LookupOrdinaryName);
  S.LookupName(Found, S.TUScope, /*AllowBuiltinCreation=*/true);
  if (auto *Builtin = Found.getAsSingle<FunctionDecl>())
    Builtin->addAttr(AsmLabelAttr::CreateImplicit(S.Context, Symbol.str()));
}

/// What the function without __builtin_ calls. Fast math renames some.
static std::string symbolOf(Sema &S, StringRef Name, StringRef Suffix) {
  // A long has 64 bits.
  bool ReturnsLong = Name == "lrint" || Name == "lround";
  std::string Function = ((ReturnsLong ? "l" : "") + Name + Suffix).str();
  if (S.getLangOpts().GPUDeviceApproxTranscendentals &&
      llvm::is_contained({"sinf", "cosf", "sincosf", "logf", "log2f"},
                         Function))
    return "__nv_fast_" + Function;
  const MacroInfo *Renamed =
      S.PP.getMacroInfo(S.PP.getIdentifierInfo("__nv_" + Function));
  return Renamed && Renamed->getNumTokens() == 1
             ? S.PP.getSpelling(Renamed->getReplacementToken(0))
             : "__nv_" + Function;
}

void jitspec::redirectLibraryBuiltins(Sema &S) {
  for (StringRef Name : MathFunctions)
    for (StringRef Suffix : {"", "f"})
      redirect(S, Name + Suffix, symbolOf(S, Name, Suffix));
  redirect(S, "scalbln", "__jitspec_scalbln");
  redirect(S, "scalblnf", "__jitspec_scalblnf");
  redirect(S, "abort", "llvm.trap");
}
