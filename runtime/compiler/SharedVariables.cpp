#include "SharedVariables.h"
#include "PtxText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"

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

static bool headersMention(const Body &Given, StringRef Name) {
  return any_of(Given.Headers, [&](const IncludedFile &Header) {
    auto Text = MemoryBuffer::getFile(Header.Path);
    return Text && findName((*Text)->getBuffer(), Name) != StringRef::npos;
  });
}

const VariableInfo *findSharedVariable(const DefinedVariable &Defined,
                                       const Body &Given,
                                       const ModuleInfo &Program) {
  if (!Defined.IsStatic)
    return Program.findVariable(Defined.Symbol);
  SmallVector<std::string> Name = scopedName(Defined.Symbol);
  if (Name.empty() || Given.Headers.empty())
    return nullptr;
  auto Namesakes =
      make_filter_range(Program.Variables, [&](const VariableInfo &V) {
        return V.Size == Defined.Size && isStatic(V.Name, Name.back()) &&
               scopedName(V.Name) == Name;
      });
  // Where several linked files have a copy, the body is one more such file.
  if (!hasSingleElement(Namesakes) || !headersMention(Given, Name.back()))
    return nullptr;
  return &*Namesakes.begin();
}

} // namespace jitspec
