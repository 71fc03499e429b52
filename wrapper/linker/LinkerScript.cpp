#include "LinkerScript.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

using namespace llvm;
using namespace jitspec;

/// Takes the next word or parenthesis off \p Text. A quoted word keeps its
/// quotes. The result is empty at the end.
static StringRef takeToken(StringRef &Text) {
  constexpr StringLiteral Separators = " \t\r\n\f\v,;{}";
  for (Text = Text.ltrim(Separators);
       Text.starts_with("/*") || Text.starts_with("#");)
    Text = (Text.consume_front("/*") ? Text.split("*/") : Text.split('\n'))
               .second.ltrim(Separators);

  size_t End = 1;
  if (Text.starts_with("\""))
    End = std::min(Text.find('"', 1), Text.size()) + 1;
  else if (!Text.starts_with("(") && !Text.starts_with(")"))
    End = Text.find_if(
        [&](char C) { return C == '(' || C == ')' || Separators.contains(C); });
  StringRef Token = Text.take_front(End);
  Text = Text.substr(End);
  return Token;
}

static std::optional<ScriptItem::KindType> kindListedBy(StringRef Command) {
  return StringSwitch<std::optional<ScriptItem::KindType>>(Command)
      .Cases({"INPUT", "GROUP", "STARTUP"}, ScriptItem::File)
      .Case("SEARCH_DIR", ScriptItem::Folder)
      .Cases({"EXTERN", "ENTRY"}, ScriptItem::Symbol)
      .Default(std::nullopt);
}

/// Takes a list in parentheses off \p Text. AS_NEEDED is a list in a list.
static void takeList(StringRef &Text, ScriptItem::KindType Kind,
                     std::vector<ScriptItem> &Items) {
  if (takeToken(Text) != "(")
    return;
  for (unsigned Depth = 1; Depth && !Text.empty();) {
    StringRef Token = takeToken(Text);
    if (Token == "(")
      ++Depth;
    else if (Token == ")")
      --Depth;
    else if (Kind == ScriptItem::File && Token.consume_front("-l"))
      Items.push_back({ScriptItem::Library, Token});
    else if (!Token.empty() && Token != "AS_NEEDED")
      Items.push_back({Kind, Token.trim('"')});
  }
}

std::vector<ScriptItem> jitspec::readLinkerScript(StringRef Text) {
  std::vector<ScriptItem> Items;
  while (!Text.empty()) {
    StringRef Token = takeToken(Text);
    if (Token == "INCLUDE")
      Items.push_back({ScriptItem::File, takeToken(Text).trim('"')});
    else if (auto Kind = kindListedBy(Token))
      takeList(Text, *Kind, Items);
  }
  return Items;
}
