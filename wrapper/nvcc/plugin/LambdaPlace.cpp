#include "LambdaPlace.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Path.h"

using namespace clang;

using Visited = llvm::SmallPtrSet<const CXXRecordDecl *, 8>;

/// Libraries wrap the user's lambda in classes, and in lambdas of their own.
static const CXXRecordDecl *findLambda(ArrayRef<TemplateArgument> Arguments,
                                       Visited &Seen) {
  for (const TemplateArgument &A : Arguments) {
    const CXXRecordDecl *Class =
        A.getKind() == TemplateArgument::Type
            ? A.getAsType().getNonReferenceType()->getAsCXXRecordDecl()
            : nullptr;
    if (Class && !Seen.insert(Class).second)
      continue;
    ArrayRef<TemplateArgument> Inner;
    if (A.getKind() == TemplateArgument::Pack)
      Inner = A.pack_elements();
    else if (const auto *Instance =
                 dyn_cast_if_present<ClassTemplateSpecializationDecl>(Class))
      Inner = Instance->getTemplateArgs().asArray();
    else if (const FunctionDecl *F = Class ? Class->isLocalClass() : nullptr;
             F && F->getTemplateSpecializationArgs())
      Inner = F->getTemplateSpecializationArgs()->asArray();
    if (const CXXRecordDecl *Found = findLambda(Inner, Seen))
      return Found;
    if (Class && Class->isLambda())
      return Class;
  }
  return nullptr;
}

void jitspec::noteLambdaPlace(FunctionDecl &Kernel) {
  const TemplateArgumentList *Arguments =
      Kernel.getTemplateSpecializationArgs();
  Visited Seen;
  const CXXRecordDecl *Lambda =
      Arguments ? findLambda(Arguments->asArray(), Seen) : nullptr;
  if (!Lambda)
    return;
  ASTContext &Context = Kernel.getASTContext();
  PresumedLoc Place =
      Context.getSourceManager().getPresumedLoc(Lambda->getLocation());
  if (Place.isInvalid())
    return;
  std::string Text = "jitspec.lambda ";
  llvm::raw_string_ostream OS(Text);
  const FunctionDecl *Owner = nullptr;
  for (const DeclContext *C = Lambda->getParent(); C; C = C->getParent())
    if (const auto *F = dyn_cast<FunctionDecl>(C))
      Owner = F;
  if (Owner)
    OS << Owner->getDeclName() << " at ";
  // Without its folder, so that a build gives the same bytes anywhere.
  OS << llvm::sys::path::filename(Place.getFilename()) << ':'
     << Place.getLine();
  Kernel.addAttr(AnnotateAttr::CreateImplicit(Context, Text, nullptr, 0));
}
