// The entry point of the clang plugin, which closes the gaps to nvcc's language
// that a header cannot. It runs beside clang's parser, ahead of code
// generation.
//
// Clang tells a plugin of a function only after judging it. To see each one
// before that, nvcc_compat.h ends with a `#pragma clang attribute` that gives
// all later functions the attribute of this file.

#include "Adjustments.h"
#include "AlignedCasts.h"
#include "ArchConditionals.h"
#include "ExecutionSpaces.h"
#include "ExplicitInstantiations.h"
#include "InlineAssembly.h"
#include "KernelNames.h"
#include "Leniency.h"
#include "LibraryBuiltins.h"
#include "PassNotes.h"
#include "StrayTokens.h"
#include "TemplateKeyword.h"
#include "UnusedFunctions.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Basic/AttrSubjectMatchRules.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;
using namespace jitspec;

namespace {
class Dialect : public SemaConsumer, ASTMutationListener {
public:
  Dialect(CompilerInstance &Compiler, std::string NotesPath);
  ~Dialect() override { Current = nullptr; }

  /// Clang gives an attribute's handler no state.
  static inline thread_local Dialect *Current = nullptr;

  PassNotes &notes() { return Notes; }
  void declare(FunctionDecl &F);

  void InitializeSema(Sema &S) override;
  bool HandleTopLevelDecl(DeclGroupRef Group) override;
  void HandleInlineFunctionDefinition(FunctionDecl *F) override {
    adjustBody(*F);
  }
  void HandleTranslationUnit(ASTContext &Context) override;
  void HandleTagDeclDefinition(TagDecl *D) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      Spaces->checkOverrides(*Class);
  }
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl *D) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      tagExtendedLambda(const_cast<CXXRecordDecl &>(*Class));
  }

private:
  void see(const Token &Next);
  bool isParsingDeviceCode() const;
  void adjustBody(FunctionDecl &F);
  void adjustOnDevice(Decl *D);

  CompilerInstance &Compiler;
  PassNotes Notes;
  ArchConditionals *Conditionals;
  InlineAssembly Assembly{Compiler.getPreprocessor()};
  TemplateKeyword Keyword{Compiler.getPreprocessor()};
  StrayTokens Strays{Compiler.getPreprocessor()};
  ExplicitInstantiations Instantiations;
  std::optional<ExecutionSpaces> Spaces;
  std::optional<UnusedFunctions> Unused;
  tok::TokenKind LastToken = tok::semi;
  bool MustRedirectBuiltins;
};
} // namespace

Dialect::Dialect(CompilerInstance &Compiler, std::string NotesPath)
    : Compiler(Compiler),
      Notes(std::move(NotesPath), Compiler.getDiagnostics()),

      MustRedirectBuiltins(
          !Compiler.getCodeGenOpts().LinkBitcodeFiles.empty()) {
  Current = this;
  beLenient(Compiler);
  auto Callbacks =
      std::make_unique<ArchConditionals>(Compiler.getPreprocessor());
  Conditionals = Callbacks.get();
  Compiler.getPreprocessor().addPPCallbacks(std::move(Callbacks));
  if (!Compiler.getLangOpts().CUDAIsDevice)
    Notes.exchange();
}

void Dialect::InitializeSema(Sema &S) {
  Spaces.emplace(S, Notes, *Conditionals);
  Unused.emplace(S);
  S.PP.setTokenWatcher([this](const Token &Next) { see(Next); });
}

bool Dialect::isParsingDeviceCode() const {
  CUDAFunctionTarget Target = Compiler.getSema().CUDA().CurrentTarget();
  return Target == CUDAFunctionTarget::Device ||
         Target == CUDAFunctionTarget::Global;
}

void Dialect::see(const Token &Next) {
  tok::TokenKind Previous = std::exchange(LastToken, Next.getKind());
  Instantiations.see(Next, Previous);
  Keyword.see(Next, Previous);
  Assembly.see(Next);
  // The token is the one that the parser is about to get.
  Strays.see(const_cast<Token &>(Next), Previous);
  // This option lets device code call host functions. nvcc allows that in the
  // text that only the host pass sees, which is never compiled.
  if (LangOptions &Options = Compiler.getLangOpts(); !Options.CUDAIsDevice)
    Options.HIPStdPar = Conditionals->isInside() && isParsingDeviceCode();
  // The header cannot pop its pragma, and clang wants that done.
  if (Next.is(tok::eof))
    erase_if(Compiler.getSema().PragmaAttributeStack, [](const auto &Group) {
      return Group.Namespace && Group.Namespace->isStr("__jitspec");
    });
}

void Dialect::declare(FunctionDecl &F) {
  preferMoveOfPairs(F);
  annotateDefinition(Compiler.getSema(), F);
  bool IsDefinition = LastToken == tok::l_brace || LastToken == tok::kw_try;
  Spaces->declare(F, IsDefinition);
  if (IsDefinition)
    Unused->beginDefinition(F);
  Instantiations.declare(F);
  Keyword.declare(F);
}

/// Not for all code, as a misaligned cast would then fault, as it does with
/// nvcc.
void Dialect::adjustBody(FunctionDecl &F) {
  if (Compiler.getLangOpts().CUDAIsDevice &&
      Compiler.getPreprocessor().isMacroDefined("__JITSPEC_CUDA__"))
    alignCasts(F);
}

void Dialect::adjustOnDevice(Decl *D) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (Decl *Inner : cast<DeclContext>(D)->noload_decls())
      adjustOnDevice(Inner);
  } else if (auto *F = dyn_cast<FunctionDecl>(D)) {
    Unused->endDefinition(*F);
    adjustBody(*F);
    if (!F->hasAttr<CUDAGlobalAttr>())
      return;
    readTensorMapsInPlace(*F);
    keepClusterDims(Compiler.getSema(), *F);
  } else if (auto *V = dyn_cast<VarDecl>(D)) {
    spareConstantMemory(*V);
  }
}

bool Dialect::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *D : Group)
    if (auto *F = dyn_cast<FunctionDecl>(D))
      hideClangsSimdFunction(Compiler.getSema(), *F);
  if (!Compiler.getLangOpts().CUDAIsDevice)
    return true;
  // No name can be looked up before the parser has started.
  if (std::exchange(MustRedirectBuiltins, false))
    redirectLibraryBuiltins(Compiler.getSema());
  for (Decl *D : Group)
    adjustOnDevice(D);
  return true;
}

void Dialect::HandleTranslationUnit(ASTContext &Context) {
  if (!Context.getLangOpts().CUDAIsDevice)
    return;
  Spaces->noteDeviceFunctions();
  Notes.addDevicePass();
  Notes.exchange();
}

namespace {
struct DeclaredInfo : ParsedAttrInfo {
  DeclaredInfo() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "jitspec_declared"}};
    Spellings = Names;
    IsSupportedByPragmaAttribute = true;
  }

  void getPragmaAttributeMatchRules(
      SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules,
      const LangOptions &) const override {
    Rules.emplace_back(attr::SubjectMatchRule_function, true);
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *D,
                                   const ParsedAttr &) const override {
    if (auto *F = dyn_cast<FunctionDecl>(D); F && Dialect::Current)
      Dialect::Current->declare(*F);
    return AttributeApplied;
  }
};

class NvccAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Args) override {
    for (StringRef Arg : Args)
      if (Arg.consume_front("notes="))
        NotesPath = Arg;
    return Compiler.getLangOpts().CUDA && Compiler.hasPreprocessor();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    auto Main = std::make_unique<Dialect>(Compiler, NotesPath);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(makeKernelNamer(Main->notes()));
    Consumers.push_back(std::move(Main));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  std::string NotesPath;
};
} // namespace

static ParsedAttrInfoRegistry::Add<DeclaredInfo>
    Attribute("jitspec-declared", "Shows a function to the plugin");
static FrontendPluginRegistry::Add<NvccAction>
    Action("jitspec-nvcc", "Accepts the CUDA that nvcc accepts");
