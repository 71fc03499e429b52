#include "Leniency.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

/// Warnings that clang makes errors of, or gives for what nvcc demands.
static void downgradeErrors(DiagnosticsEngine &Diags) {
  const std::vector<std::string> &Typed = Diags.getDiagnosticOptions().Warnings;
  for (StringRef Group :
       {"register", "c++11-narrowing", "reserved-user-defined-literal",
        "missing-template-arg-list-after-template-kw", "non-pod-varargs",
        "invalid-constexpr", "invalid-specialization", "elaborated-enum-base"})
    if (!llvm::is_contained(Typed, "error=" + Group.str()))
      Diags.setDiagnosticGroupWarningAsError(Group, false);
  // nvcc needs __host__ __device__ on a deduction guide.
  if (!llvm::is_contained(Typed, "deprecated-attributes"))
    Diags.setSeverityForGroup(diag::Flavor::WarningOrError,
                              "deprecated-attributes", diag::Severity::Ignored);
}

static void ignorePragmas(Preprocessor &PP) {
  for (StringRef Name : {"nv_diag_suppress", "nv_diag_warning", "nv_diag_error",
                         "nv_diag_default", "nv_diag_once", "nv_diagnostic",
                         "nv_exec_check_disable", "hd_warning_disable"})
    PP.AddPragmaHandler(new EmptyPragmaHandler(Name));
}

/// Whether \p Macro is a word such as N or Width, which sets up no header.
static bool isPlainWord(StringRef Macro) {
  return !Macro.empty() && isUppercase(Macro[0]) &&
         all_of(Macro, [](char C) { return isAlphanumeric(C); }) &&
         !Macro.starts_with("CU") && Macro != "NDEBUG" && Macro != "QUALIFIERS";
}

/// Unlike nvcc, clang includes cuda.h and a part of cuRAND in every file. They
/// have parameters called N and X, so they must not see a -DN=100.
static void hideMacrosFromHeaders(Preprocessor &PP) {
  std::string Hide, Restore;
  for (const auto &[Definition, IsUndef] : PP.getPreprocessorOpts().Macros) {
    std::string Name = Definition.substr(0, Definition.find_first_of("=("));
    if (IsUndef || !isPlainWord(Name))
      continue;
    Hide += "#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n";
    Restore += "#pragma pop_macro(\"" + Name + "\")\n";
  }
  constexpr StringRef Include = "#include \"__clang_cuda_runtime_wrapper.h\"\n";
  std::string Text = PP.getPredefines();
  if (size_t At = Text.find(Include); At != std::string::npos)
    PP.setPredefines(
        Text.insert(At + Include.size(), Restore).insert(At, Hide));
}

void jitspec::beLenient(CompilerInstance &Compiler) {
  downgradeErrors(Compiler.getDiagnostics());
  ignorePragmas(Compiler.getPreprocessor());
  hideMacrosFromHeaders(Compiler.getPreprocessor());
}
