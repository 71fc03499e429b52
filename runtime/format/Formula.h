// A formula bounds integers of a kernel, such as the offsets of its accesses,
// in terms of a launch. The compiler writes it, and the runtime evaluates it
// with intervals. Arithmetic that could wrap gives every value of its width.

#ifndef JITSPEC_FORMAT_FORMULA_H
#define JITSPEC_FORMAT_FORMULA_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <array>
#include <optional>
#include <vector>

namespace jitspec {

/// Signed, and with both ends.
struct Interval {
  int64_t Low = 0, High = -1;

  static Interval all(unsigned Width);
  bool empty() const { return Low > High; }
  bool operator==(const Interval &) const = default;
};

struct Formula {
  enum class Op : uint8_t {
    Any,
    // These take a number.
    Number,
    Field, ///< The value of that element of KernelInfo::Fields.
    Cell,  ///< The same for KernelInfo::Cells.
    Block, ///< The size along that axis.
    Grid,
    // These take an earlier step.
    Below,  ///< From 0 up to, and without, the step.
    Resize, ///< Extends with the sign, or truncates.
    ZeroExtend,
    // These take two.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    UnsignedRemainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or, ///< Or exclusive or.
    Least,
    Greatest,
    Either,
    // The first, where it is known to compare so with the second.
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    UnsignedLess,
    UnsignedAtMost,
    /// The first, if neither is negative.
    IfNatural,
    /// Takes three: a loop's counter has this first value, this increment, and
    /// these values at the start of any later trip.
    Counter,
  };

  struct Step {
    Op Kind = Op::Any;
    uint8_t Width = 64;
    std::array<int64_t, 3> Operands{};

    /// How many of the operands are steps.
    unsigned arity() const;
    auto operator<=>(const Step &) const = default;
  };
  std::vector<Step> Steps;

  /// Gives the value of a field, a cell, the block or the grid, if it is known.
  using Inputs = llvm::function_ref<std::optional<uint64_t>(Op, uint32_t)>;
  /// The values that each step can have.
  llvm::SmallVector<Interval, 128> evaluate(Inputs Read) const;

  bool empty() const { return Steps.empty(); }
  bool uses(Op Kind) const;

  /// As in "field32 2;block32 0;mul32 0 1".
  std::string str() const;
  static llvm::Expected<Formula> parse(llvm::StringRef Text);
};

} // namespace jitspec

#endif
