// Clang forgets where a pointer came from once it has been a `void *`.

#include "AlignedCasts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

/// Whether \p Place, an object or a pointer to it, is in a __shared__ or
/// changeable global variable, or behind a pointer that is read from anywhere.
static bool isInMemory(const Expr *Place) {
  Place = Place->IgnoreParens();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Place)) {
    const auto *V = dyn_cast<VarDecl>(Name->getDecl());
    return V && (V->hasAttr<CUDASharedAttr>() ||
                 (V->hasGlobalStorage() && !V->getType().isConstQualified()));
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Place))
    return Cast->getCastKind() == CK_LValueToRValue
               ? Cast->getType()->isPointerType()
               : isInMemory(Cast->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return isInMemory(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return isInMemory(Member->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Place))
    return isInMemory(Unary->getSubExpr());
  const auto *Sum = dyn_cast<BinaryOperator>(Place);
  return Sum && Sum->isAdditiveOp() &&
         isInMemory(Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS()
                                                              : Sum->getRHS());
}

namespace {

class Aligner : public DynamicRecursiveASTVisitor {
public:
  explicit Aligner(ASTContext &Context) : Context(Context) {}

  /// The instances of a generic one come by themselves.
  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    return Lambda->isGenericLambda() ||
           DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  /// __builtin_memcpy and its like take any address, of whatever type.
  bool TraverseCallExpr(CallExpr *Call) override {
    return (Call->getBuiltinCallee() &&
            Call->getDirectCallee()->getName().contains("mem")) ||
           DynamicRecursiveASTVisitor::TraverseCallExpr(Call);
  }

  bool VisitExplicitCastExpr(ExplicitCastExpr *Cast) override {
    if (Cast->containsErrors())
      return true;
    Expr *From = Cast->getSubExpr();
    if (Cast->getCastKind() == CK_BitCast && Cast->getType()->isPointerType() &&
        From->getType()->isPointerType() &&
        gains(From->getType()->getPointeeType(),
              Cast->getType()->getPointeeType()) &&
        isInMemory(From))
      Cast->setSubExpr(convert(From, Context.VoidPtrTy));
    else if (Cast->getCastKind() == CK_LValueBitCast && From->isLValue() &&
             From->isOrdinaryOrBitFieldObject() &&
             gains(From->getType(), Cast->getType()) && isInMemory(From))
      Cast->setSubExpr(reinterpret(From, Cast->getType()));
    return true;
  }

private:
  bool gains(QualType From, QualType To) const {
    auto IsSized = [](QualType T) {
      return T->isObjectType() && !T->isIncompleteType();
    };
    From = Context.getBaseElementType(From);
    return IsSized(From) && IsSized(To) &&
           Context.getTypeAlign(To) > Context.getTypeAlign(From);
  }
  Expr *convert(Expr *Pointer, QualType To) const {
    return ImplicitCastExpr::Create(Context, To, CK_BitCast, Pointer, nullptr,
                                    VK_PRValue, {});
  }
  Expr *apply(UnaryOperatorKind Kind, Expr *Operand, QualType Result) const {
    return UnaryOperator::Create(Context, Operand, Kind, Result,
                                 Kind == UO_Deref ? VK_LValue : VK_PRValue,
                                 OK_Ordinary, Operand->getExprLoc(),
                                 /*CanOverflow=*/false, {});
  }
  Expr *reinterpret(Expr *Object, QualType As) const {
    Expr *Address =
        apply(UO_AddrOf, Object, Context.getPointerType(Object->getType()));
    return apply(UO_Deref,
                 convert(convert(Address, Context.VoidPtrTy),
                         Context.getPointerType(As)),
                 As);
  }

  ASTContext &Context;
};

} // namespace

void jitspec::alignCasts(FunctionDecl &F) {
  if (F.doesThisDeclarationHaveABody() && !F.isTemplated())
    Aligner(F.getASTContext()).TraverseStmt(F.getBody());
}
