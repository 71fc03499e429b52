#include "PtxText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

static bool inName(char C) { return isAlnum(C) || C == '_' || C == '$'; }

std::string withoutComments(StringRef PTX) {
  std::string Text = PTX.rtrim('\0').str();
  for (size_t At = 0; At < Text.size(); ++At) {
    StringRef Rest = StringRef(Text).substr(At);
    size_t Length = Rest.starts_with("//")   ? Rest.find('\n')
                    : Rest.starts_with("/*") ? Rest.split("*/").first.size() + 2
                                             : 0;
    for (size_t I = 0; I < std::min(Length, Rest.size()); ++I)
      Text[At + I] = Text[At + I] == '\n' ? '\n' : ' ';
    if (Rest.starts_with("\""))
      At +=
          Rest.substr(1).take_until([](char C) { return C == '"'; }).size() + 1;
  }
  return Text;
}

SmallVector<StringRef> statementsOf(StringRef Text) {
  SmallVector<StringRef> Statements;
  while (!(Text = Text.ltrim(" \t\r\n{};")).empty()) {
    StringRef Word = Text.take_until(isSpace);
    size_t End = Text.find(';');
    if (is_contained({".version", ".target", ".address_size", ".loc", ".file",
                      ".section"},
                     Word))
      End = Text.find('\n');
    else if (Word.ends_with(":"))
      End = Word.size();
    else if (StringRef Head = Text.substr(0, Text.find_first_of(";{"));
             Head.contains(".func") || Head.contains(".entry"))
      End = Head.size();
    Statements.push_back(Text.substr(0, End));
    Text = Text.substr(Statements.back().size());
  }
  return Statements;
}

bool declaresVariable(StringRef Statement) {
  // An initializer may have parentheses too, as in generic(name).
  return Statement.starts_with(".") &&
         !Statement.split('=').first.contains('(') &&
         (Statement.contains(".global") || Statement.contains(".const"));
}

StringRef declaredName(StringRef Statement) {
  if (declaresVariable(Statement)) {
    StringRef Head = Statement.substr(0, Statement.find_first_of("[=")).rtrim();
    return Head.substr(Head.find_last_of(" \t\n") + 1);
  }
  StringRef Rest = Statement.split(".func").second.ltrim();
  if (Rest.starts_with("("))
    Rest = Rest.split(')').second.ltrim();
  return Rest.take_while(inName);
}

size_t findName(StringRef Statement, StringRef Name) {
  for (size_t At = 0; (At = Statement.find(Name, At)) != StringRef::npos;
       ++At) {
    StringRef Before = Statement.take_front(At).take_back();
    StringRef After = Statement.substr(At + Name.size(), 1);
    if (At && none_of(Before, inName) && Before != "%" && Before != "." &&
        none_of(After, inName))
      return At;
  }
  return StringRef::npos;
}

uint64_t declaredSize(StringRef Statement) {
  auto [Head, Extents] = Statement.split('=').first.split('[');
  SmallVector<StringRef> Words;
  SplitString(Head, Words, " \t\r\n.");
  uint64_t Size = 0, Count = 1;
  for (StringRef Word : drop_end(Words, !Words.empty())) {
    uint64_t Number = 0;
    if (Word.drop_front().getAsInteger(10, Number))
      continue;
    if (Word.starts_with("v"))
      Count = Number;
    else if (StringRef("bfsu").contains(Word.front()))
      Size = Number / 8;
  }
  for (StringRef Extent; !Extents.empty();) {
    std::tie(Extent, Extents) = Extents.split('[');
    uint64_t Number = 0;
    if (Extent.split(']').first.trim().getAsInteger(0, Number))
      return 0;
    Count *= Number;
  }
  return Size * Count;
}

void renameSymbol(std::string &Text, StringRef Name, StringRef To) {
  for (size_t From = 0;; From += To.size()) {
    size_t At = findName(StringRef(Text).substr(From), Name);
    if (At == StringRef::npos)
      return;
    Text.replace(From += At, Name.size(), To);
  }
}

size_t findKernelBody(StringRef PTX) {
  return PTX.find("\n{", PTX.find(".entry "));
}

void prependToKernel(std::string &PTX, StringRef Statement) {
  PTX.insert(findKernelBody(PTX) + 2, ("\n\t" + Statement).str());
}

} // namespace jitspec
