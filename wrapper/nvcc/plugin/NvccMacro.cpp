// Applications test __NVCC__ to learn that they are compiled as CUDA. Libraries
// that also support clang test it to choose what only nvcc has. So it is
// defined file by file: for the first kind, and not for the second.
//
// A pragma starts this because, unlike a plugin's action, it also runs in -E.

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

static constexpr llvm::StringLiteral MacroName = "__NVCC__";

static bool wantsMacro(StringRef Text) {
  // CCCL asks for the compiler in one file, and then uses macros of its own.
  constexpr llvm::StringLiteral SignsOfClang[] = {"__clang__", "__CUDA__",
                                                  "_CCCL_", "_LIBCUDACXX_"};
  return Text.contains(MacroName) &&
         none_of(SignsOfClang, [&](StringRef S) { return Text.contains(S); });
}

namespace {
class MacroSwitch : public PPCallbacks {
public:
  MacroSwitch(Preprocessor &PP, SourceLocation Loc)
      : PP(PP), Name(PP.getIdentifierInfo(MacroName)),
        One(PP.AllocateMacroInfo(Loc)) {
    Token Value;
    Value.startToken();
    Value.setKind(tok::numeric_constant);
    PP.CreateString("1", Value);
    One->setTokens(Value, PP.getPreprocessorAllocator());
    One->setDefinitionEndLoc(Loc);
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation Loc) override {
    if (IsProgramsOwn)
      return;
    auto [Wants, IsNew] = Wanted.try_emplace(File);
    if (IsNew)
      Wants->second = wantsMacro(PP.getSourceManager().getBufferData(File));
    if (Wants->second == Name->hasMacroDefinition())
      return;
    if (Loc.isInvalid())
      Loc = One->getDefinitionLoc();
    if (Wants->second)
      PP.appendDefMacroDirective(Name, One, Loc);
    else
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
  }

  void MacroDefined(const Token &Macro, const MacroDirective *) override {
    IsProgramsOwn |= Macro.getIdentifierInfo() == Name;
  }

  void MacroUndefined(const Token &Macro, const MacroDefinition &,
                      const MacroDirective *) override {
    IsProgramsOwn |= Macro.getIdentifierInfo() == Name;
  }

private:
  Preprocessor &PP;
  IdentifierInfo *Name;
  MacroInfo *One;
  llvm::DenseMap<FileID, bool> Wanted;
  bool IsProgramsOwn = false;
};

struct StartPragma : PragmaHandler {
  StartPragma() : PragmaHandler("jitspec_nvcc_macro") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Start,
                    Token &) override {
    PP.addPPCallbacks(std::make_unique<MacroSwitch>(PP, Start.Loc));
  }
};
} // namespace

static PragmaHandlerRegistry::Add<StartPragma>
    Registration("jitspec-nvcc-macro", "Defines __NVCC__ where that is safe");
