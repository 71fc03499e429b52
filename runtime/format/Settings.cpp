#include "Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>
#include <cstdlib>

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(Policy) {
  static constexpr StringLiteral Names[] = {"off", "mismatch", "adaptive",
                                            "always", "frozen"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(LogLevel) {
  static constexpr StringLiteral Names[] = {"off", "warning", "info"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(AssemblerChoice) {
  static constexpr StringLiteral Names[] = {"auto", "ptxas", "nvjitlink",
                                            "driver"};
  return Names;
}

namespace {

template <class T>
concept Enum = std::is_enum_v<T>;

// Each parse() leaves its result alone when it fails.
template <Enum T> bool parse(StringRef Text, T &Result) {
  for (auto [Index, Name] : enumerate(enumNames(Result)))
    if (Text.trim().equals_insensitive(Name)) {
      Result = static_cast<T>(Index);
      return true;
    }
  return false;
}

bool parse(StringRef Text, bool &Result) {
  std::optional<bool> Value =
      StringSwitch<std::optional<bool>>(Text.trim())
          .CasesLower({"1", "on", "yes", "true"}, true)
          .CasesLower({"0", "off", "no", "false"}, false)
          .Default(std::nullopt);
  Result = Value.value_or(Result);
  return Value.has_value();
}

bool parse(StringRef Text, unsigned &Result) {
  return !Text.trim().getAsInteger(10, Result);
}

/// Not strtod, which follows the program's locale.
std::optional<long double> parseDecimal(StringRef Number) {
  auto [Whole, Fraction] = Number.split('.');
  uint64_t Digits = 0;
  if (StringRef((Whole + Fraction).str()).getAsInteger(10, Digits))
    return std::nullopt;
  return Digits / std::pow(10.0L, Fraction.size());
}

bool parse(StringRef Text, TimeBudget &Result) {
  Text = Text.trim();
  if (Text.equals_insensitive("unlimited")) {
    Result.Percent = INFINITY;
    return true;
  }
  Text.consume_back("%");
  // Elsewhere 0 means no limit, and here it could mean the opposite.
  long double Percent = parseDecimal(Text.rtrim()).value_or(0);
  if (Percent <= 0 || Percent > 100)
    return false;
  Result.Percent = static_cast<double>(Percent);
  return true;
}

bool parse(StringRef Text, ByteCount &Result) {
  Text = Text.trim();
  StringRef Number =
      Text.take_while([](char C) { return isDigit(C) || C == '.'; });
  std::string Lower = Text.drop_front(Number.size()).ltrim().lower();
  StringRef Unit = Lower;
  if (!Unit.consume_back("ib"))
    Unit.consume_back("b");
  size_t Power = Unit.empty() ? 0 : StringRef("kmgt").find(Unit) + 1;
  std::optional<long double> Count = parseDecimal(Number);
  if (Unit.size() > 1 || (!Unit.empty() && Power == 0) || !Count)
    return false;
  long double Bytes = *Count * (uint64_t(1) << 10 * Power);
  if (Bytes >= 0x1p63L)
    return false;
  Result.Bytes = static_cast<uint64_t>(Bytes);
  return true;
}

bool parse(StringRef Text, std::string &Result) {
  Result = Text;
  return true;
}

bool parse(StringRef Text, std::optional<Recipe> &Result) {
  return Text.empty() || !errorToBool(Recipe::parse(Text).moveInto(Result));
}

template <class T> std::string validValues() {
  if constexpr (Enum<T>)
    return join(enumNames(T()), "|");
  else if constexpr (std::is_same_v<T, bool>)
    return "on|off";
  else if constexpr (std::is_same_v<T, unsigned>)
    return "NUMBER";
  else if constexpr (std::is_same_v<T, ByteCount>)
    return "NUMBER[K|M|G|T]";
  else if constexpr (std::is_same_v<T, TimeBudget>)
    return "PERCENT|unlimited";
  else if constexpr (std::is_same_v<T, std::optional<Recipe>>)
    return "WORD[+WORD]...";
  else
    return "TEXT";
}

template <class T>
void read(const char *Name, T &Member, StringRef Default,
          function_ref<void(const std::string &)> Warn) {
  parse(Default, Member);
  const char *Text = std::getenv(Name);
  if (!Text || !*Text || parse(Text, Member))
    return;
  std::string Setting = std::string(Name) + "=" + Text;
  if constexpr (std::is_same_v<T, std::optional<Recipe>>)
    Warn(Setting + " is ignored: " + toString(Recipe::parse(Text).takeError()));
  else if constexpr (std::is_same_v<T, TimeBudget>)
    Warn(Setting + " is ignored: give a percentage above 0 and up to 100, such "
                   "as 0.5, or `unlimited`; to spend nothing, set "
                   "JITSPEC_POLICY=frozen");
  else
    Warn(Setting + " is not one of " + validValues<T>() + "; using " +
         Default.str());
}

} // namespace

Settings
Settings::fromEnvironment(function_ref<void(const std::string &)> Warn) {
  Settings Result;
#define SETTING(Name, Type, Member, Default, Help)                             \
  read("JITSPEC_" Name, Result.Member, Default, Warn);
#include "Settings.def"
  return Result;
}

std::optional<uint64_t> parseByteCount(StringRef Text) {
  ByteCount Count;
  return parse(Text, Count) ? std::optional(Count.Bytes) : std::nullopt;
}

std::string settingsHelp() {
  std::string Text;
#define SETTING(Name, Type, Member, Default, Help)                             \
  Text += "  JITSPEC_" Name "=" + validValues<Type>() +                        \
          (*(Default) ? " (default " Default ")" : "") + "\n      " Help "\n";
#include "Settings.def"
  return Text;
}

} // namespace jitspec
