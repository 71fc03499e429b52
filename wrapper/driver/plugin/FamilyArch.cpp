// LLVM's back end knows the family archs, such as sm_100f, but clang's front
// end does not. So the front end is set up for the plain arch, and this plugin
// then names the family, before any code is generated.

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {
struct FamilyArch : PluginASTAction {
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Args) override {
    if (!Args.empty())
      Compiler.getTarget().getTargetOpts().CPU = Args.back();
    return false; // There is nothing more to do.
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};
} // namespace

static FrontendPluginRegistry::Add<FamilyArch>
    Registration("jitspec-family", "Generates code for a family arch");
