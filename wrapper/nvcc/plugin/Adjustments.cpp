#include "Adjustments.h"
#include "LambdaIdentity.h"
#include "clang/Sema/Sema.h"

using namespace clang;

static bool holdsTensorMap(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return false;
  return Class->getName() == "CUtensorMap_st" ||
         any_of(
             Class->bases(),
             [](const auto &Base) { return holdsTensorMap(Base.getType()); }) ||
         any_of(Class->fields(), [](const auto *Field) {
           return holdsTensorMap(Field->getType());
         });
}

void jitspec::readTensorMapsInPlace(FunctionDecl &Kernel) {
  for (ParmVarDecl *Parameter : Kernel.parameters()) {
    QualType Type = Parameter->getType();
    if (Type.isConstQualified() && holdsTensorMap(Type) &&
        !Type->getAsCXXRecordDecl()->hasMutableFields() &&
        !Parameter->hasAttr<CUDAGridConstantAttr>())
      Parameter->addAttr(
          CUDAGridConstantAttr::CreateImplicit(Kernel.getASTContext()));
  }
}

void jitspec::keepClusterDims(Sema &S, FunctionDecl &Kernel) {
  const auto *Dims = Kernel.getAttr<CUDAClusterDimsAttr>();
  if (!Dims)
    return;
  SmallVector<Expr *> Sizes{Dims->getX(), Dims->getY(), Dims->getZ()};
  erase(Sizes, nullptr);
  if (Attr *Annotation = S.CreateAnnotationAttr(
          AttributeCommonInfo(Dims->getRange(),
                              AttributeCommonInfo::AT_Annotate,
                              AttributeCommonInfo::Form::GNU()),
          "jitspec.cluster_dims", Sizes))
    Kernel.addAttr(Annotation);
}

void jitspec::annotateDefinition(Sema &S, FunctionDecl &Later) {
  if (!Later.hasAttr<CUDAGlobalAttr>() || !Later.hasAttr<AnnotateAttr>())
    return;
  for (NamedDecl *D :
       Later.getDeclContext()->getRedeclContext()->lookup(Later.getDeclName()))
    if (FunctionDecl *Earlier = D->getAsFunction();
        Earlier && Earlier->isDefined() &&
        !S.IsOverload(&Later, Earlier, /*UseMemberUsingDeclRules=*/false))
      for (AnnotateAttr *Annotation : Later.specific_attrs<AnnotateAttr>())
        Earlier->getDefinition()->addAttr(Annotation->clone(S.Context));
}

void jitspec::spareConstantMemory(VarDecl &V) {
  const auto *Constant = V.getAttr<CUDAConstantAttr>();
  if (!Constant || !Constant->isImplicit() || V.isTemplated() ||
      V.isInvalidDecl() || V.getType()->isIncompleteType() ||
      isTemplateInstantiation(V.getTemplateSpecializationKind()))
    return;
  // Another file may refer to it, and would look in constant memory.
  const ASTContext &Context = V.getASTContext();
  constexpr int64_t ConstantMemory = 64 << 10;
  if (Context.getLangOpts().GPURelocatableDeviceCode &&
      V.isExternallyVisible() &&
      Context.getTypeSizeInChars(V.getType()).getQuantity() <= ConstantMemory)
    return;
  if (V.hasAttr<CUDADeviceAttr>())
    V.dropAttr<CUDAConstantAttr>();
  else if (V.isExternallyVisible() && V.hasInit())
    V.setImplicitlyInline();
}

void jitspec::preferMoveOfPairs(FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Method || !Method->isMoveAssignmentOperator() ||
      !llvm::is_contained({"__half2", "__nv_bfloat162"},
                          Method->getParent()->getName()))
    return;
  // Of two candidates that are otherwise equal, that with an enable_if wins.
  ASTContext &Context = F.getASTContext();
  F.addAttr(EnableIfAttr::CreateImplicit(
      Context, CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, {}),
      ""));
}

void jitspec::hideClangsSimdFunction(Sema &S, FunctionDecl &F) {
  if (!F.getIdentifier() || !F.getName().starts_with("__v") ||
      !F.hasAttr<EnableIfAttr>() ||
      !S.SourceMgr.isInSystemHeader(F.getLocation()))
    return;
  for (NamedDecl *D :
       llvm::to_vector(F.getDeclContext()->lookup(F.getDeclName())))
    if (D != &F) {
      D->getLexicalDeclContext()->removeDecl(D);
      S.TUScope->RemoveDecl(D);
      S.IdResolver.RemoveDecl(D);
    }
}

void jitspec::tagExtendedLambda(CXXRecordDecl &Class) {
  if (!Class.isLambda() || !isExtendedLambda(Class))
    return;
  ASTContext &Context = Class.getASTContext();
  bool RunsOnHost = Class.getLambdaCallOperator()->hasAttr<CUDAHostAttr>();
  auto *Tag = TypedefDecl::Create(
      Context, &Class, Class.getLocation(), Class.getLocation(),
      &Context.Idents.get(RunsOnHost ? "__jitspec_host_device_lambda"
                                     : "__jitspec_device_lambda"),
      Context.getTrivialTypeSourceInfo(Context.VoidTy));
  Tag->setAccess(AS_public);
  Tag->setImplicit();
  Class.addDecl(Tag);
}
