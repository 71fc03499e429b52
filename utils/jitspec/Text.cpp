#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"
#include <ctime>

using namespace llvm;

namespace jitspec {

static std::string escape(StringRef Text, StringRef Kept) {
  if (all_of(Text, isPrint))
    return Text.str();
  std::string Result;
  for (const UTF8 *At = Text.bytes_begin(), *End = Text.bytes_end();
       At != End;) {
    unsigned Size = 0;
    if (*At < 0x80)
      Size = isPrint(static_cast<char>(*At)) ||
             Kept.contains(static_cast<char>(*At));
    else if (Size = getUTF8SequenceSize(At, End);
             Size && At[0] == 0xc2 && At[1] < 0xa0)
      Size = 0; // The second block of control characters.
    if (Size)
      Result.append(At, At + Size);
    else
      Result += "\\x" + utohexstr(*At, /*LowerCase=*/true, /*Width=*/2);
    At += std::max(Size, 1U);
  }
  return Result;
}

std::string printable(StringRef Text) { return escape(Text, ""); }

std::string printableLines(StringRef Text) { return escape(Text, "\n\t"); }

/// The demangler recurses, so a crafted name could exhaust the stack.
static bool isMangled(StringRef Symbol) {
  return Symbol.starts_with("_Z") && Symbol.size() <= 16384;
}

/// With -fgpu-rdc, clang gives static kernels and variables a suffix.
static StringRef withoutSuffix(StringRef Symbol) {
  return Symbol.split("__intern__").first.split("__static__").first;
}

std::string plainName(StringRef Symbol) {
  return isMangled(Symbol) ? demangle(withoutSuffix(Symbol)) : Symbol.str();
}

static std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  erase(Result, ' ');
  return Result;
}

static std::string take(char *Allocated) {
  std::string Text = Allocated ? withoutSpaces(Allocated) : "";
  std::free(Allocated);
  return Text;
}

bool namesKernel(StringRef Name, StringRef Symbol) {
  if (Name == Symbol)
    return true;
  std::string Stem = withoutSuffix(Symbol).str();
  ItaniumPartialDemangler Parts;
  if (!isMangled(Stem) || Parts.partialDemangle(Stem.c_str()))
    return false;
  std::string Wanted = withoutSpaces(Name);
  std::string Full = take(Parts.getFunctionName(nullptr, nullptr));
  std::string Scope = take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  std::string Bare = (Scope.empty() ? "" : Scope + "::") +
                     take(Parts.getFunctionBaseName(nullptr, nullptr));
  std::string Signature =
      Full + take(Parts.getFunctionParameters(nullptr, nullptr));
  return Wanted == "void" + Signature ||
         any_of(ArrayRef<StringRef>{Bare, Full, Signature},
                [&](StringRef Form) {
                  return !Wanted.empty() && Form.consume_back(Wanted) &&
                         (Form.empty() || Form.ends_with("::"));
                });
}

std::string listSome(ArrayRef<std::string> Items) {
  constexpr size_t Shown = 8;
  std::string Text = join(Items.take_front(Shown), ", ");
  if (Items.size() > Shown)
    Text += " and " + std::to_string(Items.size() - Shown) + " more";
  return Text;
}

std::string formatBytes(uint64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  const char *Unit = "KMGT";
  for (; Bytes >= 1 << 20 && Unit[1]; ++Unit)
    Bytes >>= 10;
  uint64_t Tenths = (Bytes * 10 + 512) / 1024;
  return utostr(Tenths / 10) + '.' + utostr(Tenths % 10) + ' ' + *Unit + "iB";
}

std::string formatTime(int64_t SecondsSince1970) {
  time_t Time = SecondsSince1970;
  tm Parts = {};
  char Text[64];
  gmtime_r(&Time, &Parts);
  return {Text, strftime(Text, sizeof(Text), "%FT%TZ", &Parts)};
}

std::string counted(uint64_t Count, StringRef One, StringRef Many) {
  return (Twine(Count) + " " + (Count == 1 ? One : Many)).str();
}

} // namespace jitspec
