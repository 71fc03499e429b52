// nvcc preprocesses device code with the host compiler, so the device sees the
// macros and include paths of the host's options, but nothing that steers code
// generation. Clang also parses the whole file for both sides, so they must
// agree on the language and on the layout of types.

#include "HostFlags.h"
#include "Errors.h"
#include "HostCompiler.h"
#include "Messages.h"
#include "Programs.h"
#include "clang/Options/Options.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

/// How the -f options start that both sides get, after any "no-".
constexpr StringLiteral ForBothSides[] = {
    // They are about offloading, or about the whole build.
    "gpu-", "cuda-", "offload", "use-", "lto", "syntax-only", "time-",
    // The language.
    "openmp", "ms-", "declspec", "gnu-keywords", "gnuc-version", "exceptions",
    "cxx-", "rtti", "permissive", "char8_t", "coroutines", "modules",
    "template-", "delayed-template", "constexpr-", "bracket-", "operator-",
    "access-control", "sized-deallocation", "aligned-", "lax-vector",
    "experimental-library", "input-charset", "exec-charset", "dollars-",
    "file-prefix-map", "macro-prefix-map",
    // The layout of types.
    "short-enums", "short-wchar", "pack-struct",
    // Messages.
    "diagnostics-", "color-", "caret-", "show-", "error-limit", "max-errors",
    "message-length"};

static bool steersCodeGeneration(const Argument &A) {
  if (!A.ClangId || A.Typed.size() != 1)
    return false;
  opt::Option O = clang::getDriverOptTable().getOption(A.ClangId);
  if (O.hasFlag(NoXarchOption) || O.matches(OPT_fno_strict_aliasing))
    return false;
  if (O.matches(OPT_O_Group) || O.matches(OPT_DebugInfo_Group) ||
      O.matches(OPT_pg) || O.matches(OPT_coverage) ||
      O.matches(OPT_mfpmath_EQ) || O.matches(OPT_fopenmp_simd))
    return true;
  StringRef Name = A.Typed.front();
  if (!Name.consume_front("-f"))
    return false;
  Name.consume_front("no-");
  return none_of(ForBothSides,
                 [&](StringRef Start) { return Name.starts_with(Start); });
}

Words jitspec::forHostCode(const Argument &A) {
  // The object must be one that GCC can link, and so cannot hold bitcode.
  if (is_contained<unsigned>({OPT_flto_EQ, OPT_ffat_lto_objects}, A.ClangId))
    return {};
  // Most of those that only GCC has tune its optimizer or its messages.
  if (StringRef Word = A.Typed.front();
      A.ClangId == OPT_UNKNOWN &&
      (Word.starts_with("-f") || Word.starts_with("-m"))) {
    warn("ignoring the unknown host option '" + Word + "'");
    return {};
  }
  return steersCodeGeneration(A) ? Words{"-Xarch_host", A.Typed.front()}
                                 : A.Typed;
}

std::string jitspec::namedHostCompiler(const NvccLine &Line) {
  std::string Name = Line.last(
      Opt::HostCompiler,
      sys::Process::GetEnv("NVCC_CCBIN").value_or(defaultHostCompiler()));
  return sys::fs::is_directory(Name) ? Name + "/g++" : Name;
}

Expected<Words> jitspec::imitateHostCompiler(const std::string &Compiler) {
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler);
  std::optional<std::string> Machine;
  if (Path)
    Machine = outputOf({*Path, "-dumpmachine"});
  if (!Machine) {
    warn("cannot run the host compiler '" + Compiler +
         "', so host code gets the system's C++ library");
    return Words();
  }
  if (Triple(*Machine).getArch() !=
      Triple(sys::getDefaultTargetTriple()).getArch())
    return makeError("the host compiler '" + Compiler + "' builds for " +
                     *Machine + ", and jitspec only for this machine");

  Words Flags = libraryOptionsOf(*Path);

  // The wrappers of Open MPI and MPICH print the command that they would run.
  if (sys::path::filename(*Path).starts_with("mpi")) {
    Words Command = splitAsShell(outputOf({*Path, "-show"}).value_or(""));
    if (!Command.empty())
      for (const Argument &A :
           parseAsClang({Command.begin() + 1, Command.end()}))
        append_range(Flags, forHostCode(A));
  }
  return Flags;
}
