// A linked function is called through the ABI, which spills registers and
// stops scheduling: a small body then costs several times its own work. In one
// file, what each side declared extern is defined, and what each keeps to
// itself must not clash.

#include "JoinPtx.h"
#include "Cubin.h"
#include "PtxText.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace jitspec {

/// \p Part lies in \p Text.
static void blank(std::string &Text, StringRef Part) {
  std::fill_n(Text.begin() + (Part.data() - Text.data()), Part.size(), ' ');
}

static void makeLocal(std::string &Text, StringRef Statement) {
  for (StringRef Linkage : {".visible", ".weak", ".extern"})
    if (Statement.starts_with(Linkage))
      blank(Text, Statement.take_front(Linkage.size()));
}

std::optional<std::string> joinPtx(StringRef Kernel,
                                   ArrayRef<std::string> Libraries) {
  if (any_of(Libraries, hasCubinHeader))
    return std::nullopt;
  std::string Head = withoutComments(Kernel), Tail;
  StringSet<> Declared;
  StringMap<StringRef> Imports;
  StringRef Version;
  for (StringRef Statement : statementsOf(Head)) {
    Declared.insert(declaredName(Statement));
    if (Statement.starts_with(".extern"))
      Imports[declaredName(Statement)] = Statement;
    else if (Statement.starts_with(".version"))
      Version = Statement;
  }

  std::string Newest = Version.str();
  for (auto [Index, Library] : enumerate(Libraries)) {
    std::string Text = withoutComments(Library);
    StringSet<> Own;
    for (StringRef Statement : statementsOf(Text)) {
      StringRef Name = declaredName(Statement);
      if (Statement.starts_with(".version") &&
          Statement.rtrim().compare_numeric(Newest) > 0)
        Newest = Statement.rtrim();
      if (Statement.starts_with(".version") ||
          Statement.starts_with(".target") ||
          Statement.starts_with(".address_size")) {
        blank(Text, Statement);
      } else if (Name.empty()) {
        continue;
      } else if (Statement.starts_with(".extern")) {
        if (!Declared.insert(Name).second)
          blank(Text, StringRef(Text).substr(Statement.data() - Text.data(),
                                             Statement.size() + 1));
      } else {
        if (Imports.contains(Name))
          makeLocal(Head, Imports[Name]);
        else
          Own.insert(Name);
        makeLocal(Text, Statement);
      }
    }
    for (StringRef Name : Own.keys())
      renameSymbol(Text, Name, (Name + "$" + Twine(Index)).str());
    Tail += Text + "\n";
  }
  Head.replace(Version.data() - Head.data(), Version.size(), Newest);
  return Head + Tail;
}

} // namespace jitspec
