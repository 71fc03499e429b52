#include "FactParser.h"
#include "Command.h"
#include "KernelNames.h"
#include "Text.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// Decimal or 0x; a leading zero does not make it octal.
static bool parseUnsigned(StringRef Text, uint64_t &Value) {
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  return !Text.getAsInteger(Radix, Value);
}

static Error parseInteger(StringRef Text, uint32_t Size, uint64_t &Bits) {
  StringRef Digits = Text;
  bool Negative = Digits.consume_front("-");
  if (!Negative)
    Digits.consume_front("+");
  uint64_t All = FieldFact::fullMask(Size), Value;
  if (!parseUnsigned(Digits, Value) || Value > (Negative ? All / 2 + 1 : All))
    return makeError("'" + Text + "' is not a " + Twine(Size * 8) +
                     "-bit integer");
  Bits = (Negative ? -Value : Value) & All;
  return Error::success();
}

static Error parseFloat(StringRef Text, uint32_t Size, uint64_t &Bits) {
  // The manifest does not tell half from bfloat16.
  if (Size < 4)
    return Text.starts_with_insensitive("0x")
               ? parseInteger(Text, Size, Bits)
               : makeError("give a 16-bit float as its bits, such as 0x3c00");
  StringRef Number = Text;
  if (Number.contains('.'))
    Number.consume_back_insensitive("f");
  APFloat Value(Size == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble());
  auto Status = expectedToOptional(
      Value.convertFromString(Number, APFloat::rmNearestTiesToEven));
  if (!Status || (*Status & APFloat::opOverflow))
    return makeError("'" + Text + "' is not a " + Twine(Size * 8) +
                     "-bit float");
  Bits = Value.bitcastToAPInt().getZExtValue();
  return Error::success();
}

static Error parseValue(const Field &F, StringRef Text, FieldFact &Fact) {
  Fact.Mask = FieldFact::fullMask(F.Size);
  if (F.Kind == FieldKind::Float)
    return parseFloat(Text, F.Size, Fact.Bits);
  if (F.Kind == FieldKind::Pointer)
    return is_contained({"0", "null", "nullptr"}, Text)
               ? Error::success()
               : makeError("a pointer can only be null, or have an --align");
  // A bool in a struct is a byte.
  if (F.Size == 1 && (Text == "true" || Text == "false"))
    Text = Text == "true" ? "1" : "0";
  if (F.Kind == FieldKind::Bool && Text != "0" && Text != "1")
    return makeError("'" + Text + "' is not true, false, 1 or 0");
  return parseInteger(Text, F.Size, Fact.Bits);
}

static Error parsePowerOfTwo(const Field &F, StringRef Text, uint64_t &Value) {
  if (!parseUnsigned(Text, Value) || !isPowerOf2_64(Value) || Value < 2 ||
      Value > FieldFact::fullMask(F.Size))
    return makeError("'" + Text + "' is not a power of two from 2 to 2^" +
                     Twine(F.Size * 8 - 1));
  return Error::success();
}

Expected<const Field *> FactParser::findField(StringRef Name) const {
  auto [IndexText, OffsetText] = Name.split('+');
  uint32_t Index, Offset = 0;
  if (IndexText.getAsInteger(10, Index) ||
      (Name.contains('+') && OffsetText.getAsInteger(10, Offset)))
    return usageError("expected INDEX=VALUE or INDEX+OFFSET=VALUE");
  if (Index >= Kernel.ParamSizes.size())
    return makeError("there is no argument " + Twine(Index) +
                     "; the kernel has " + Twine(Kernel.ParamSizes.size()) +
                     ", counted from 0");
  std::vector<std::string> Known;
  for (const Field &F : Kernel.Fields) {
    if (F.Param == Index && F.Offset == Offset)
      return &F;
    if (F.Param == Index)
      Known.push_back((Twine(Index) + "+" + Twine(F.Offset)).str());
  }
  if (Known.empty() && !Offset)
    return nullptr;
  return makeError("the kernel reads no field at offset " + Twine(Offset) +
                   " of argument " + Twine(Index) +
                   (Known.empty() ? "" : "; it reads " + listSome(Known)));
}

Error FactParser::addField(StringRef Text, MaskParser Parse) {
  auto [Name, Value] = Text.split('=');
  Expected<const Field *> Found = findField(Value.empty() ? "" : Name);
  if (!Found)
    return Found.takeError();
  if (!*Found) {
    warn(("ignoring argument " + Name + ", which the kernel does not read")
             .str());
    return Error::success();
  }
  const Field &F = **Found;
  FieldFact Fact{F.Param, F.Offset, F.Size};
  if (Error E = Parse(F, Value, Fact))
    return E;
  for (FieldFact &Earlier : Result.Fields) {
    if (Earlier.Param != F.Param || Earlier.Offset != F.Offset)
      continue;
    if (Earlier.Mask & Fact.Mask)
      return usageError("another fact already covers argument " + Name);
    Earlier.Mask |= Fact.Mask;
    return Error::success();
  }
  Result.Fields.push_back(Fact);
  return Error::success();
}

Error FactParser::addValue(StringRef Text) {
  return addField(Text, parseValue);
}

Error FactParser::addAlignment(StringRef Text) {
  return addField(Text, [](const Field &F, StringRef Value, FieldFact &Fact) {
    if (F.Kind != FieldKind::Integer && F.Kind != FieldKind::Pointer)
      return makeError("it is neither an integer nor a pointer");
    Error E = parsePowerOfTwo(F, Value, Fact.Mask);
    --Fact.Mask;
    return E;
  });
}

Error FactParser::addBound(StringRef Text) {
  return addField(Text, [](const Field &F, StringRef Value, FieldFact &Fact) {
    if (F.Kind != FieldKind::Integer)
      return makeError("it is not an integer");
    Error E = parsePowerOfTwo(F, Value, Fact.Mask);
    Fact.Mask = -Fact.Mask & FieldFact::fullMask(F.Size);
    return E;
  });
}

Error FactParser::addConstant(StringRef Text) {
  auto [Name, Hex] = Text.split('=');
  std::string Bytes;
  if (Hex.empty() || Hex.size() % 2 || !tryGetFromHex(Hex, Bytes))
    return usageError("expected NAME=HEX, with two digits a byte");
  for (const std::string &Symbol : Kernel.Variables) {
    const VariableInfo *Variable = Module.findVariable(Symbol);
    if (!Variable || !Variable->Foldable ||
        (Name != Symbol && Name != plainName(Symbol)))
      continue;
    if (Bytes.size() > Variable->Size)
      return makeError("it has only " + Twine(Variable->Size) + " bytes");
    if (any_of(Result.Constants,
               [&](const ConstantFact &C) { return C.Variable == Symbol; }))
      return usageError("another fact already covers " + Name);
    Bytes.resize(Variable->Size);
    Result.Constants.push_back({Symbol, {Bytes}});
    return Error::success();
  }
  return makeError("the kernel reads no __constant__ '" + Name +
                   "' that can be a fact");
}

Error FactParser::addCell(StringRef Text) {
  auto [Name, Hex] = Text.split('=');
  std::string Bytes;
  if (Hex.empty() || Hex.size() % 2 || !tryGetFromHex(Hex, Bytes))
    return usageError("expected CELL=HEX, with two digits a byte");
  auto Found = find_if(Kernel.Cells,
                       [&](const Cell &C) { return describe(C.At) == Name; });
  if (Found == Kernel.Cells.end())
    return makeError("the kernel has no cell '" + Name +
                     "'; `jitspec inspect` lists them");
  if (Bytes.size() > Found->Size)
    return makeError("it has only " + Twine(Found->Size) + " bytes");
  if (Result.valueOf(*Found))
    return usageError("another fact already covers " + Name);
  Bytes.resize(Found->Size);
  Result.Memory.push_back({Found->At, {Bytes}});
  return Error::success();
}

Facts FactParser::take() {
  sort(Result.Fields);
  sort(Result.Constants);
  sort(Result.Memory);
  return std::move(Result);
}

Expected<Extent> parseExtent(StringRef Text, Extent Limit) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  if (Parts.size() > 3)
    return usageError("expected X[,Y[,Z]]");
  Parts.resize(3, "1");
  uint32_t Values[3] = {}, Limits[] = {Limit.X, Limit.Y, Limit.Z};
  for (auto [Part, Value, Most] : zip(Parts, Values, Limits))
    if (Part != "*" &&
        (Part.trim().getAsInteger(10, Value) || !Value || Value > Most))
      return usageError("'" + Part + "' is not a number from 1 to " +
                        Twine(Most));
  return Extent{Values[0], Values[1], Values[2]};
}

} // namespace jitspec
