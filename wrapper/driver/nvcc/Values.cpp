// Where nvcc's reading can only end in an error, as that of -DF(a,b)=a does, a
// value is kept whole. So a command line that was written for clang still
// works.

#include "Values.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace jitspec;

/// Cuts at each separator that is neither quoted nor escaped.
static SmallVector<StringRef> cut(StringRef Text, StringRef Separators) {
  SmallVector<StringRef> Pieces;
  bool Quoted = false;
  size_t Begin = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\') {
      ++I;
    } else if (Text[I] == '"') {
      Quoted = !Quoted;
    } else if (!Quoted && Separators.contains(Text[I])) {
      Pieces.push_back(Text.slice(Begin, I));
      Begin = I + 1;
    }
  }
  Pieces.push_back(Text.substr(Begin));
  erase(Pieces, "");
  return Pieces;
}

/// nvcc also drops the backslash of "\n", which nobody can have meant.
static std::string unescape(StringRef Text) {
  std::string Plain;
  bool Quoted = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    StringRef Escapable = Quoted ? "\\," : "\\,\" ";
    if (Text[I] == '"')
      Quoted = !Quoted;
    else if (Text[I] == '\\' && I + 1 < Text.size() &&
             !Escapable.contains(Text[++I]))
      Plain += '\\';
    Plain += Text[I];
  }
  return Plain;
}

static StringRef unquote(StringRef Text) {
  bool Quoted = Text.size() > 1 && Text.front() == '"' && Text.back() == '"';
  return Quoted ? Text.drop_front().drop_back() : Text;
}

Words jitspec::splitAtBlanks(StringRef Text) {
  SmallVector<StringRef> Pieces = cut(Text, " \t\r\n");
  return {Pieces.begin(), Pieces.end()};
}

Words jitspec::splitAsShell(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Text, Saver, Tokens);
  return {Tokens.begin(), Tokens.end()};
}

static bool startsMacro(StringRef Text) {
  StringRef Name = Text.take_until([](char C) { return C == '=' || C == '('; });
  return !Name.empty() && !isDigit(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

/// Whether a bracket that \p Macro opens is closed only in \p Rest.
static bool isUnfinished(StringRef Macro, StringRef Rest) {
  return !Macro.ends_with("\"") &&
         any_of(
             ArrayRef<StringRef>{"()", "{}", "[]", "<>"}, [&](StringRef Pair) {
               bool Shifts = Pair == "<>" && Macro.contains("<<");
               return !Shifts && Macro.count(Pair[0]) > Macro.count(Pair[1]) &&
                      Rest.contains(Pair[1]);
             });
}

static Words readMacros(StringRef Text) {
  Words Macros;
  for (StringRef Piece : cut(Text, ",")) {
    std::string Item = unescape(unquote(Piece));
    StringRef Rest = Text.substr(Piece.data() - Text.data());
    if (Macros.empty() ||
        (startsMacro(Item) && !isUnfinished(Macros.back(), Rest)))
      Macros.push_back(Item);
    else
      Macros.back() += "," + Item;
  }
  return Macros;
}

static Words readList(const NvccOption &Option, StringRef Text) {
  if (Option.Kind == Takes::Paths && sys::fs::exists(Text))
    return {Text.str()};
  Words Items;
  for (StringRef Piece : cut(Text, ",")) {
    // CMake gives -Xlinker a path as one word, whatever blanks it has.
    bool IsPath = Option.Id == Opt::LinkerOptions && Piece.starts_with("/");
    if (Option.Kind == Takes::Options && !IsPath)
      append_range(Items, splitAsShell(unescape(Piece)));
    else
      Items.push_back(unescape(unquote(Piece)));
  }
  return Items;
}

static Expected<Words> readChoices(const NvccOption &Option, StringRef Text) {
  SmallVector<StringRef> Choices(split(Option.Choices, ' '));
  Words Items = Option.Kind == Takes::Kinds ? readList(Option, Text)
                                            : Words{unquote(Text).str()};
  for (std::string &Item : Items) {
    Item = StringRef(Item).lower();
    if (Choices.back() == "false" && (Item == "0" || Item == "1"))
      Item = Item == "1" ? "true" : "false";
    if (!is_contained(Choices, Item))
      return makeError("it takes " + join(Choices, ", "));
  }
  return Items;
}

Expected<Words> jitspec::readValues(const NvccOption &Option, StringRef Text) {
  unsigned Number = 0;
  bool IsNumber = !unquote(Text).getAsInteger(10, Number);
  switch (Option.Kind) {
  case Takes::Nothing:
    return makeError("it takes none");
  case Takes::Value:
    return Words{unquote(Text).str()};
  case Takes::Number:
    if (!IsNumber)
      return makeError("it takes a number");
    return Words{utostr(Number)};
  case Takes::Level:
    return Words{IsNumber ? utostr(std::min(Number, 3U)) : Text.str()};
  case Takes::Choice:
  case Takes::Kinds:
    return readChoices(Option, Text);
  case Takes::Macros:
    return readMacros(Text);
  case Takes::List:
  case Takes::Paths:
  case Takes::Options:
    return readList(Option, Text);
  }
  llvm_unreachable("unknown kind of value");
}
