// A file that defines CUDA_API_PER_THREAD_DEFAULT_STREAM itself comes too late:
// like nvcc, clang has included cudart's header already. Launches and cudart's
// calls then all stay on the legacy stream, which the author did not want.

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace {
struct MacroWatcher : PPCallbacks {
  MacroWatcher(Preprocessor &PP, LangOptions &Language)
      : PP(PP), Language(Language) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    StringRef Text = Name.getIdentifierInfo()->getName();
    // However the header came to choose per-thread streams, launches follow.
    if (Text == HeaderChoice)
      Language.GPUDefaultStream = LangOptions::GPUDefaultStreamKind::PerThread;
    if (Text != "CUDA_API_PER_THREAD_DEFAULT_STREAM" ||
        !PP.isMacroDefined("__CUDA_RUNTIME_API_H__") ||
        PP.isMacroDefined(HeaderChoice))
      return;
    PP.Diag(Name, PP.getDiagnostics().getCustomDiagID(
                      DiagnosticsEngine::Warning,
                      "this macro has no effect in a CUDA file, whose headers "
                      "are included first; give --default-stream per-thread"));
  }

  static constexpr llvm::StringLiteral HeaderChoice =
      "__CUDART_API_PER_THREAD_DEFAULT_STREAM";
  Preprocessor &PP;
  LangOptions &Language;
};

struct LateStreamMacro : PluginASTAction {
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return Compiler.getLangOpts().CUDA && !Compiler.getLangOpts().CUDAIsDevice;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(
        std::make_unique<MacroWatcher>(PP, Compiler.getLangOpts()));
    return std::make_unique<ASTConsumer>();
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};
} // namespace

static FrontendPluginRegistry::Add<LateStreamMacro>
    Registration("jitspec-stream", "Warns of a late choice of streams");
