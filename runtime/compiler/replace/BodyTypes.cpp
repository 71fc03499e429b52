#include "BodyTypes.h"
#include "BodySource.h"
#include "Errors.h"
#include "PtxText.h"
#include "Replaceable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace jitspec {

/// It follows the user's macros, so every name is a reserved one.
static constexpr StringLiteral Probe = R"(
template <class _Ty> struct __jitspec_letter {
  enum { __is = __is_class(_Ty) || __is_union(_Ty) ? '-' : 'i' };
};
template <class _Ty> struct __jitspec_letter<const _Ty> : __jitspec_letter<_Ty> {};
template <> struct __jitspec_letter<void> { enum { __is = '-' }; };
template <> struct __jitspec_letter<float> { enum { __is = 'f' }; };
template <> struct __jitspec_letter<double> { enum { __is = 'f' }; };
template <> struct __jitspec_letter<long double> { enum { __is = 'f' }; };
template <int _Size> struct __jitspec_letters { char __text[_Size]; };
template <class _Ret, class... _Args> __device__ constexpr
__jitspec_letters<1 + sizeof...(_Args)> __jitspec_spell(_Ret (*)(_Args...)) {
  return {{__jitspec_letter<_Ret>::__is, __jitspec_letter<_Args>::__is...}};
}
)";

std::string probeTypes(const Body &Source, StringRef Entry,
                       const ModuleInfo &Program, const Settings &Config) {
  FunctionName Name = FunctionName::of(Entry);
  Body Probed = Source;
  Probed.Code.Bytes += overloadPicker(Name.Parameters) + Probe.str() +
                       "__device__ auto __jitspec_types = "
                       "__jitspec_spell(decltype(__jitspec_pick(&::" +
                       Name.Plain + "))());";
  auto Compiled = expectedToOptional(
      compileSource(Probed, Program, /*FlushDenormals=*/false, Config));
  std::string Text = Compiled ? withoutComments(Compiled->Code.Bytes) : "";
  std::string Letters;
  for (StringRef Statement : statementsOf(Text))
    if (declaredName(Statement) == "__jitspec_types")
      for (StringRef Number : split(Statement.split('{').second, ','))
        if (char Letter = 0; !Number.trim(" }").getAsInteger(10, Letter))
          Letters += Letter;
  return Letters;
}

Error checkTypes(const Body &Library, const FunctionType &Wanted) {
  // A struct that is returned through a hidden parameter shifts the others.
  if (Library.Types.size() != Wanted.getNumContainedTypes())
    return Error::success();
  for (auto [I, Letter, T] : enumerate(Library.Types, Wanted.subtypes())) {
    bool IsFloat = Letter == 'f';
    // The probe cannot name the other floating-point types, and gives them 'i'.
    if (IsFloat ? T->isIntOrPtrTy()
                : Letter == 'i' && (T->isFloatTy() || T->isDoubleTy()))
      return makeError("'" + FunctionName::of(Library.Entry).Plain +
                       "' has the wrong signature: " +
                       (I ? "parameter " + utostr(I) : "its result") +
                       (IsFloat ? " must not be" : " must be") +
                       " floating-point");
  }
  return Error::success();
}

} // namespace jitspec
