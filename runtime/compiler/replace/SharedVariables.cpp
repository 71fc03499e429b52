#include "SharedVariables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

/// The name as the source has it. Each compiler mangles statics in its own way.
static SmallVector<std::string> scopedName(StringRef Symbol) {
  std::string Plain = demangle(withoutSuffix(Symbol.split('.').first));
  SmallVector<std::string> Parts;
  for (StringRef Part : split(Plain, "::"))
    if (!Part.starts_with("_INTERNAL_") && Part != "(anonymous namespace)")
      Parts.emplace_back(Part);
  return Parts;
}

static bool isStatic(StringRef Symbol, const std::string &Name) {
  return Symbol.contains("L" + utostr(Name.size()) + Name) ||
         Symbol.contains("_GLOBAL__N_");
}

const VariableInfo *
SharedVariables::find(const DefinedVariable &Defined) const {
  if (!Defined.IsStatic)
    return Program.findVariable(Defined.Symbol);
  SmallVector<std::string> Name = scopedName(Defined.Symbol);
  if (Name.empty() || !HeadersDeclare)
    return nullptr;
  auto Namesakes =
      make_filter_range(Program.Variables, [&](const VariableInfo &V) {
        return V.Size == Defined.Size && isStatic(V.Name, Name.back()) &&
               scopedName(V.Name) == Name;
      });
  // Where several linked files have a copy, the body is one more such file.
  if (!hasSingleElement(Namesakes) || !HeadersDeclare(join(Name, "::")))
    return nullptr;
  return &*Namesakes.begin();
}

} // namespace jitspec
