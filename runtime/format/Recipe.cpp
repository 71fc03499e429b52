#include "Recipe.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// The word for Recipe::Late at 0, so that no recipe's text is empty.
static constexpr StringLiteral Early = "early";

static bool hasUnknownDivisor(const KernelInfo &Kernel, const Facts &F) {
  return any_of(Kernel.Fields, [&](const Field &Place) {
    return is_contained(Place.Roles, Role::Divisor) &&
           none_of(F.Fields, [&](const FieldFact &Fact) {
             return Fact.Param == Place.Param && Fact.Offset == Place.Offset &&
                    Fact.isExact();
           });
  });
}

/// The threads along x are numbered in 31 bits.
static bool canRegroup(const KernelInfo &Kernel, const Facts &F,
                       uint32_t NewSize) {
  uint64_t Threads = F.Block.product();
  return Kernel.Solitary && Threads && F.Grid.X && Threads != NewSize &&
         Threads * F.Grid.X < INT32_MAX - 1024;
}

ArrayRef<Knob> knobs() {
  static constexpr Knob Table[] = {
#define KNOB(Member, Word, Written, Least, Most, Applies, When, Help)          \
  {&Recipe::Member,                                                            \
   Word,                                                                       \
   Knob::Form::Written,                                                        \
   Least,                                                                      \
   Most,                                                                       \
   []([[maybe_unused]] const KernelInfo &Kernel,                               \
      [[maybe_unused]] const Facts &F,                                         \
      [[maybe_unused]] uint32_t Value) -> bool { return Applies; },            \
   When,                                                                       \
   Help},
#include "Knobs.def"
  };
  return Table;
}

std::string Knob::spell(unsigned Value) const {
  assert(Value >= Least && Value <= Most);
  return Word.str() +
         (Written == Form::Count || Value > 1 ? utostr(Value) : "");
}

std::string Knob::range() const {
  return Least == Most ? spell(Least) : spell(Least) + " to " + spell(Most);
}

std::string recipeWords() {
  return Early.str() + ", " +
         join(map_range(knobs(), std::mem_fn(&Knob::range)), ", ");
}

/// Returns whether \p Word is one of \p K's.
static bool takeWord(const Knob &K, StringRef Word, Recipe &R) {
  if (!Word.consume_front_insensitive(K.Word))
    return false;
  unsigned Value = 1;
  if (Word.empty()
          ? K.Written == Knob::Form::Count
          : K.Written == Knob::Form::Switch || !to_integer(Word, Value, 10))
    return false;
  if (Value < K.Least || Value > K.Most)
    return false;
  if (K.Written == Knob::Form::Steps)
    Value = std::min(R.*K.Member + Value, K.Most);
  R.*K.Member = Value;
  return true;
}

Expected<Recipe> Recipe::parse(StringRef Text) {
  Recipe R;
  for (StringRef Word : split(Text, '+')) {
    Word = Word.trim();
    if (Word.equals_insensitive(Early))
      R.Late = 0;
    else if (!Word.empty() && none_of(knobs(), [&](const Knob &K) {
               return takeWord(K, Word, R);
             }))
      return makeError("unknown recipe '" + Word + "'; join any of " +
                       recipeWords() + " with '+'");
  }
  return R;
}

std::string Recipe::str() const {
  SmallVector<std::string> Words;
  if (!Late)
    Words.emplace_back(Early);
  for (const Knob &K : knobs())
    if (unsigned Value = this->*K.Member)
      Words.push_back(K.spell(Value));
  return join(Words, "+");
}

Recipe Recipe::fittedTo(const KernelInfo &Kernel, const Facts &F) const {
  Recipe Fitted = *this;
  for (const Knob &K : knobs())
    if (!K.Applies(Kernel, F, this->*K.Member))
      Fitted.*K.Member = 0;
  return Fitted;
}

} // namespace jitspec
