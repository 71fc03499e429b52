// A recipe is one way to compile a kernel under facts: a value for each knob of
// Knobs.def. It is text only where people and files meet it.

#ifndef JITSPEC_FORMAT_RECIPE_H
#define JITSPEC_FORMAT_RECIPE_H

#include "Facts.h"

namespace jitspec {

struct Recipe {
#define KNOB(Member, ...) uint8_t Member = 0;
#include "Knobs.def"

  /// Takes words joined by '+', in any order and any case. An error lists the
  /// valid ones.
  static llvm::Expected<Recipe> parse(llvm::StringRef Text);
  /// The canonical text: equal recipes give equal text.
  std::string str() const;
  /// With every knob off that does not apply to this kernel and these facts.
  Recipe fittedTo(const KernelInfo &Kernel, const Facts &F) const;

  /// How many threads it gives each block, or 0 to leave them as they are.
  unsigned regroupedThreads() const { return Lanes ? Lanes : Warps * 32; }

  auto operator<=>(const Recipe &) const = default;
};

/// A row of Knobs.def.
struct Knob {
  enum class Form : uint8_t {
    Switch, ///< "unroll".
    Count,  ///< "merge4". Of several, the last one counts.
    Steps,  ///< "tight" or "tight2". Several add up.
  };

  uint8_t Recipe::*Member;
  llvm::StringLiteral Word;
  Form Written;
  unsigned Least, Most;
  bool (*Applies)(const KernelInfo &, const Facts &, uint32_t Value);
  llvm::StringLiteral When, Help;

  /// The word that sets it to \p Value.
  std::string spell(unsigned Value) const;
  /// "unroll", or "merge2 to merge64".
  std::string range() const;
};

llvm::ArrayRef<Knob> knobs();

/// Every word that a recipe may hold, for messages.
std::string recipeWords();

} // namespace jitspec

#endif
