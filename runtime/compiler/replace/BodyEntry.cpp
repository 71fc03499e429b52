#include "BodyEntry.h"
#include "BodyBitcode.h"
#include "BodySource.h"
#include "Errors.h"
#include "PtxText.h"
#include "Replaceable.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

Expected<std::string> chooseEntry(const Body &Given,
                                  ArrayRef<std::string> Exported) {
  const std::string &Wanted =
      Given.Entry.empty() ? Given.Replaces : Given.Entry;
  if (is_contained(Exported, Wanted))
    return Wanted;
  FunctionName Name = FunctionName::of(Wanted);
  auto Matches = filter_to_vector(Exported, [&](const std::string &Symbol) {
    FunctionName Other = FunctionName::of(Symbol);
    return Other.Base == Name.Base || Other.Plain == Name.Plain;
  });
  // The same scope counts for more than the same parameters.
  auto InOtherScope = [&](const std::string &Symbol) {
    return FunctionName::of(Symbol).Plain != Name.Plain;
  };
  if (!all_of(Matches, InOtherScope))
    erase_if(Matches, InOtherScope);
  if (Matches.size() > 1)
    erase_if(Matches, [&](const std::string &Symbol) {
      return FunctionName::of(Symbol).Parameters != Name.Parameters;
    });
  if (Matches.size() == 1)
    return Matches.front();
  if (Given.Entry.empty() && Exported.size() == 1)
    return Exported.front();
  if (Exported.empty())
    return makeError("the body exports no __device__ function");
  auto Readable = [](const std::string &Symbol) { return demangle(Symbol); };
  return makeError((Wanted.empty() ? "the body must name its entry"
                                   : "the body has no single function '" +
                                         Name.Plain + "'") +
                   "; it has " + join(map_range(Exported, Readable), ", "));
}

static std::vector<std::string> definedFunctions(const Body &Compiled) {
  std::vector<std::string> Names;
  if (Compiled.Kind == BodyKind::PTX) {
    std::string Text = withoutComments(Compiled.Code.Bytes);
    for (StringRef Statement : statementsOf(Text))
      if (Statement.contains(".func") && !Statement.starts_with(".extern"))
        Names.emplace_back(declaredName(Statement));
    return Names;
  }
  LLVMContext Context;
  if (auto M =
          expectedToOptional(readBodyBitcode(Compiled.Code.Bytes, Context)))
    for (const Function &F : (*M)->getFunctionDefs())
      Names.emplace_back(F.getName());
  return Names;
}

/// Whether \p Name stands in \p Text, and never where it may be called.
static bool isOnlyDeclared(StringRef Text, StringRef Name) {
  bool Found = false;
  for (size_t At = 0; (At = findName(Text, Name)) != StringRef::npos;
       Text = Text.substr(At + Name.size())) {
    if (!Text.substr(At + Name.size()).ltrim().starts_with("("))
      continue;
    // A declaration has a type before the name.
    StringRef Before = Text.take_front(At).rtrim();
    if (Before.empty() || !(isAlnum(Before.back()) || Before.back() == '_') ||
        Before.ends_with("return") || Before.ends_with("else"))
      return false;
    Found = true;
  }
  return Found;
}

Error checkEntryWasMeant(const Body &Source, StringRef Chosen,
                         const ModuleInfo &Program, const Settings &Config) {
  FunctionName Wanted = FunctionName::of(Source.Replaces);
  if (Source.Replaces.empty() || !Source.Entry.empty() ||
      FunctionName::of(Chosen).Base == Wanted.Base ||
      !isOnlyDeclared(withoutComments(Source.Code.Bytes), Wanted.Base))
    return Error::success();
  // Taking its address makes the compiler keep it.
  auto Defines = [&](Body Probe, const std::string &Name) {
    Probe.Code.Bytes += overloadPicker(Wanted.Parameters) +
                        "__device__ void *__jitspec_meant() { return (void "
                        "*)__jitspec_pick(&::" +
                        Name + "); }";
    auto Compiled = expectedToOptional(
        compileSource(Probe, Program, /*FlushDenormals=*/false, Config));
    return Compiled &&
           any_of(definedFunctions(*Compiled), [&](StringRef Symbol) {
             return FunctionName::of(Symbol).Base == Wanted.Base;
           });
  };
  // One from a header is the default body, or the toolkit's.
  for (const std::string &Name : {Wanted.Plain, Wanted.Base})
    if (Defines(Source, Name) && !Defines(directivesOf(Source), Name))
      return makeError("the body does not export its '" + Name +
                       "', which must be neither static nor inline");
  return Error::success();
}

} // namespace jitspec
