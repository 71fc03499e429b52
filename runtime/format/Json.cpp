#include "Json.h"
#include "Errors.h"
#include "InputLimits.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// LLVM's parser recurses, so deep nesting would overflow the stack.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int Limit = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else if ((C == '[' || C == '{') && ++Depth > Limit)
      return true;
    else if (C == ']' || C == '}')
      --Depth;
  }
  return false;
}

Expected<json::Value> parseJson(StringRef Text) {
  if (nestsTooDeeply(Text))
    return makeError("JSON is nested too deeply");
  // A parsed value takes a hundred times the room of its shortest text.
  if (Text.size() > MaxJsonValues &&
      Text.count(',') + Text.count('[') + Text.count('{') > MaxJsonValues)
    return aboveLimit("JSON", MaxJsonValues, "values");
  return json::parse(Text);
}

std::string printJson(const json::Value &Value) {
  std::string Text;
  raw_string_ostream(Text) << Value;
  return Text;
}

json::Value detail::encodeLeaf(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

json::Value detail::encodeLeaf(const Blob &Data) {
  return toHex(Data.Bytes, /*LowerCase=*/true);
}

bool detail::decodeLeaf(StringRef Text, std::string &To) {
  To = Text;
  return true;
}

bool detail::decodeLeaf(StringRef Text, Blob &To) {
  return Text.size() % 2 == 0 && tryGetFromHex(Text, To.Bytes);
}

} // namespace jitspec
