#include "Formula.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace jitspec {

using Op = Formula::Op;

static constexpr StringLiteral Words[] = {
    "any",  "n",   "field", "cell", "block", "grid",   "below",   "resize",
    "zext", "add", "sub",   "mul",  "div",   "rem",    "urem",    "shl",
    "shr",  "and", "or",    "min",  "max",   "either", "eq",      "ne",
    "lt",   "le",  "gt",    "ge",   "ult",   "ule",    "natural", "counter"};
static_assert(std::size(Words) == static_cast<size_t>(Op::Counter) + 1);

Interval Interval::all(unsigned Width) {
  return {minIntN(Width), maxIntN(Width)};
}

unsigned Formula::Step::arity() const {
  return (Kind >= Op::Below) + (Kind >= Op::Add) + (Kind == Op::Counter);
}

namespace {

/// Holds any sum or product of two ends.
using Wide = __int128;

/// The arithmetic of one width.
struct Arithmetic {
  Interval All;

  Interval fit(Wide Low, Wide High) const {
    if (Low > High)
      return {};
    if (Low < All.Low || High > All.High)
      return All;
    return {static_cast<int64_t>(Low), static_cast<int64_t>(High)};
  }
  Interval within(Interval A, Wide Low, Wide High) const {
    return fit(std::max<Wide>(A.Low, Low), std::min<Wide>(A.High, High));
  }
  /// For a function that is monotonic in each operand.
  Interval corners(Interval A, Interval B, auto Function) const {
    auto [Low, High] =
        std::minmax<Wide>({Function(A.Low, B.Low), Function(A.Low, B.High),
                           Function(A.High, B.Low), Function(A.High, B.High)});
    return fit(Low, High);
  }

  Interval binary(Op Kind, Interval A, Interval B) const;
  Interval compared(Op Kind, Interval A, Interval B) const;
  Interval counter(Interval First, Interval By, Interval Later) const;
};

} // namespace

static Interval either(Interval A, Interval B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  return {std::min(A.Low, B.Low), std::max(A.High, B.High)};
}

Interval Arithmetic::binary(Op Kind, Interval A, Interval B) const {
  bool Natural = A.Low >= 0 && B.Low >= 0;
  bool IsShift = B.Low >= 0 && B.High <= bit_width<uint64_t>(All.High);
  switch (Kind) {
  case Op::Add:
    return corners(A, B, std::plus<Wide>());
  case Op::Subtract:
    return corners(A, B, std::minus<Wide>());
  case Op::Multiply:
    return corners(A, B, std::multiplies<Wide>());
  case Op::Divide:
    // Counters rely on this: nothing comes of a value that may have wrapped.
    return A == All || (B.Low <= 0 && B.High >= 0)
               ? All
               : corners(A, B, std::divides<Wide>());
  case Op::Remainder:
    return B.Low <= 0 ? All
                      : fit(std::clamp<int64_t>(A.Low, 1 - B.High, 0),
                            std::clamp<int64_t>(A.High, 0, B.High - 1));
  case Op::UnsignedRemainder:
    return B.Low <= 0
               ? All
               : fit(0, std::min(Natural ? A.High : All.High, B.High - 1));
  case Op::ShiftLeft:
    return IsShift ? corners(A, B, [](Wide X, Wide Y) { return X << Y; }) : All;
  case Op::ShiftRight:
    return IsShift ? corners(A, B, [](Wide X, Wide Y) { return X >> Y; }) : All;
  case Op::And:
    if (B.Low == B.High && B.Low < 0 && isPowerOf2_64(-uint64_t(B.Low)))
      return {A.Low & B.Low, A.High & B.Low};
    return A.Low < 0 && B.Low < 0
               ? All
               : fit(0, std::min(A.Low < 0 ? All.High : A.High,
                                 B.Low < 0 ? All.High : B.High));
  case Op::Or:
    return Natural ? fit(0, std::min<Wide>(Wide{A.High} + B.High,
                                           NextPowerOf2(A.High | B.High) - 1))
                   : All;
  case Op::Least:
    return {std::min(A.Low, B.Low), std::min(A.High, B.High)};
  case Op::Greatest:
    return {std::max(A.Low, B.Low), std::max(A.High, B.High)};
  case Op::IfNatural:
    return Natural ? A : All;
  default:
    return compared(Kind, A, B);
  }
}

Interval Arithmetic::compared(Op Kind, Interval A, Interval B) const {
  Wide Low = B.Low, High = B.High;
  switch (Kind) {
  case Op::Equal:
    return within(A, Low, High);
  case Op::Unequal:
    return Low != High ? A
                       : fit(Wide{A.Low} + (A.Low == Low),
                             Wide{A.High} - (A.High == Low));
  case Op::Less:
  case Op::AtMost:
    return within(A, All.Low, High - (Kind == Op::Less));
  case Op::Greater:
  case Op::AtLeast:
    return within(A, Low + (Kind == Op::Greater), All.High);
  case Op::UnsignedLess:
  case Op::UnsignedAtMost:
    return Low < 0 ? A : within(A, 0, High - (Kind == Op::UnsignedLess));
  default:
    llvm_unreachable("not a comparison");
  }
}

Interval Arithmetic::counter(Interval First, Interval By,
                             Interval Later) const {
  if (First.empty() || By.empty() || Later.empty())
    return First;
  // Unless it can wrap, it never gets behind where it began.
  Interval Values = either(First, Later);
  if (By.Low >= 0 && Wide{Values.High} + By.High <= All.High)
    Values.Low = First.Low;
  else if (By.High <= 0 && Wide{Values.Low} + By.Low >= All.Low)
    Values.High = First.High;
  return Values;
}

SmallVector<Interval, 128> Formula::evaluate(Inputs Read) const {
  SmallVector<Interval, 128> Values;
  auto Evaluate = [&](const Step &S) -> Interval {
    Arithmetic In{Interval::all(S.Width)};
    auto [First, Second, Third] = S.Operands;
    if (!S.arity()) {
      std::optional<uint64_t> Bits;
      if (S.Kind != Op::Any)
        Bits = S.Kind == Op::Number ? First : Read(S.Kind, First);
      int64_t Value = SignExtend64(Bits.value_or(0), S.Width);
      return Bits ? Interval{Value, Value} : In.All;
    }
    Interval A = Values[First], B = S.arity() > 1 ? Values[Second] : A;
    if (S.Kind == Op::Either)
      return either(A, B);
    if (S.Kind == Op::Counter)
      return In.counter(A, B, Values[Third]);
    if (A.empty() || B.empty())
      return {};
    if (S.Kind == Op::Below)
      return In.fit(0, Wide{A.High} - 1);
    if (S.Kind == Op::ZeroExtend && A.Low < 0)
      return In.fit(0, maxUIntN(Steps[First].Width));
    return S.arity() == 1 ? In.fit(A.Low, A.High) : In.binary(S.Kind, A, B);
  };
  for (const Step &S : Steps)
    Values.push_back(Evaluate(S));
  return Values;
}

bool Formula::uses(Op Kind) const {
  return is_contained(map_range(Steps, std::mem_fn(&Step::Kind)), Kind);
}

std::string Formula::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Next(";");
  for (const Step &S : Steps) {
    OS << Next << Words[static_cast<size_t>(S.Kind)] << unsigned{S.Width};
    for (unsigned I = 0; I < std::max(S.arity(), 1U); ++I)
      OS << ' ' << S.Operands[I];
  }
  return Text;
}

Expected<Formula> Formula::parse(StringRef Text) {
  Formula Result;
  for (StringRef Rest : split(Text, ';')) {
    StringRef Word = Rest.take_while(isAlpha);
    Rest = Rest.drop_front(Word.size());
    // What a later version may add can have any value.
    const StringLiteral *Known = find(Words, Word);
    Step S{static_cast<Op>((Known - Words) % std::size(Words))};
    bool Bad = Rest.consumeInteger(10, S.Width) || !S.Width || S.Width > 64;
    for (unsigned I = 0; I < std::max(S.arity(), 1U); ++I)
      Bad |= !Rest.consume_front(" ") ||
             Rest.consumeInteger(10, S.Operands[I]) ||
             (I < S.arity() && uint64_t(S.Operands[I]) >= Result.Steps.size());
    if (Bad)
      return makeError("damaged formula");
    Result.Steps.push_back(S);
  }
  return Result;
}

} // namespace jitspec
