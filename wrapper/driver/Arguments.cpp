// The command line is parsed with clang's own option table, so that a value is
// never taken for an option. What needs no change is passed on as it was typed.

#include "Arguments.h"
#include "ArchFlags.h"
#include "Errors.h"
#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;
namespace types = clang::driver::types;

namespace {
/// A parsed command line that remembers the words behind each argument.
class CommandLine {
public:
  explicit CommandLine(ArrayRef<const char *> Words) : Words(Words) {
    unsigned MissingCount = 0;
    Parsed = clang::getDriverOptTable().ParseArgs(Words, End, MissingCount,
                                                  opt::Visibility(ClangOption));
    if (!MissingCount)
      End = Words.size();
    Args.assign(Parsed.begin(), Parsed.end());
  }

  ArrayRef<const char *> wordsOf(size_t I) const {
    unsigned Begin = Args[I]->getIndex();
    return Words.slice(
        Begin, (I + 1 < Args.size() ? Args[I + 1]->getIndex() : End) - Begin);
  }

  /// An option that lacks its value, for clang to complain about.
  ArrayRef<const char *> unparsed() const { return Words.drop_front(End); }

  opt::InputArgList Parsed;
  std::vector<const opt::Arg *> Args;

private:
  ArrayRef<const char *> Words;
  unsigned End = 0;
};
} // namespace

FlagState jitspec::takeFlag(std::vector<const char *> &Args) {
  CommandLine Line(Args);
  FlagState State = FlagState::Absent;
  std::vector<const char *> Rest;
  for (size_t I = 0; I < Line.Args.size(); ++I) {
    ArrayRef<const char *> Words = Line.wordsOf(I);
    // nvcc's -G takes no value, whatever clang thinks.
    if (StringRef(Words.front()) == "-G" && Words.size() > 1)
      Rest.push_back(Words.consume_front());
    StringRef First = Words.front();
    if (First == "-fjit-specialize")
      State = FlagState::On;
    else if (First == "-fno-jit-specialize")
      State = FlagState::Off;
    else
      append_range(Rest, Words);
  }
  append_range(Rest, Line.unparsed());
  Args = std::move(Rest);
  return State;
}

static bool hasCudaInput(const CommandLine &Line) {
  types::ID Forced = types::TY_Nothing;
  for (const opt::Arg *A : Line.Args) {
    const opt::Option &Option = A->getOption();
    if (Option.matches(OPT_x))
      Forced = types::lookupTypeForTypeSpecifier(A->getValue());
    if (!Option.matches(OPT_INPUT) && !Option.matches(OPT__DASH_DASH))
      continue;
    for (StringRef Path : A->getValues())
      if (types::isCuda(Forced != types::TY_Nothing
                            ? Forced
                            : types::lookupTypeForExtension(
                                  sys::path::extension(Path).substr(1))))
        return true;
  }
  return false;
}

static bool isOneOf(const opt::Arg &A, std::initializer_list<ID> Options) {
  return any_of(Options, [&](ID O) { return A.getOption().matches(O); });
}

/// Appends what stands for the argument \p I of \p Line.
static Error translate(const CommandLine &Line, size_t I, bool CompilesCuda,
                       ArchFlags &Archs, BuildPlan &Plan) {
  const opt::Arg &A = *Line.Args[I];

  // These choose among stock clang's routes, and there is only ours.
  if (isOneOf(A, {OPT_foffload_lto_EQ, OPT_fno_offload_lto, OPT_offload_link,
                  OPT_offload_new_driver, OPT_no_offload_new_driver}))
    return Error::success();

  if (isOneOf(A, {OPT_cuda_include_ptx_EQ, OPT_no_cuda_include_ptx_EQ})) {
    Plan.WrapperArgs.push_back(A.getAsString(Line.Parsed));
    return Plan.Ptx.add(A.getValue(), isOneOf(A, {OPT_cuda_include_ptx_EQ}));
  }

  if (isOneOf(A, {OPT_offload_arch_EQ, OPT_no_offload_arch_EQ}))
    return Archs.add(A.getValues(), isOneOf(A, {OPT_offload_arch_EQ}));

  // A build system gives one set of flags to every compile and to the link.
  if (!CompilesCuda && isOneOf(A, {OPT_Xcuda_ptxas})) {
    Plan.WrapperArgs.push_back("--ptxas-arg=" + std::string(A.getValue()));
    return Error::success();
  }
  if (!CompilesCuda &&
      isOneOf(A, {OPT_fgpu_rdc, OPT_fno_gpu_rdc, OPT_cuda_path_EQ,
                  OPT_Xcuda_fatbinary, OPT_Xarch_device}))
    return Error::success();

  bool HasOneSide = !CompilesCuda && isOneOf(A, {OPT_Xarch_host});
  append_range(Plan.ClangArgs, Line.wordsOf(I).drop_front(HasOneSide));
  return Error::success();
}

Expected<BuildPlan> jitspec::planBuild(ArrayRef<const char *> Args,
                                       const BuildOptions &Options,
                                       const Installation &Install) {
  CommandLine Line(Args);
  bool CompilesCuda = hasCudaInput(Line);
  StringRef NamedRoot = Line.Parsed.getLastArgValue(OPT_cuda_path_EQ);

  // Ours come first, so that the user's override them.
  BuildPlan Plan{Options};
  Plan.Cuda = versionOfToolkit(NamedRoot);
  Plan.ClangArgs = {
      "--start-no-unused-arguments", "--offload-link", "-idirafter",
      Install.includeDir(),          "-idirafter",     Install.openMPFolder()};
  // As with nvcc, a C++ file may include the toolkit's headers.
  if (auto Kit = expectedToOptional(Toolkit::find(NamedRoot));
      Kit && !Kit->Include.empty()) {
    Plan.CudaInclude = Kit->Include;
    append_values(Plan.ClangArgs, "-idirafter", Kit->Include, "-idirafter",
                  Plan.Cuda.ccclFolder(Kit->Include));
  }
  Plan.ClangArgs.push_back("--end-no-unused-arguments");
  if (CompilesCuda) {
    Expected<Toolkit> Kit = findBuildToolkit(NamedRoot);
    if (!Kit)
      return Kit.takeError();
    Plan.CudaRoot = Kit->Root;
    Plan.ClangArgs.push_back("--cuda-path=" + Plan.CudaRoot);
    // conda keeps it elsewhere.
    if (!StringRef(Kit->Ptxas).starts_with(Plan.CudaRoot + "/bin/"))
      append_values(Plan.ClangArgs, "--start-no-unused-arguments",
                    "--ptxas-path=" + Kit->Ptxas, "--end-no-unused-arguments");
    Plan.ClangArgs.push_back("-Wno-unknown-cuda-version");
    // To nvcc `#pragma unroll` is a hint, and CUB has some that cannot be met.
    append_values(Plan.ClangArgs, "-Xarch_device", "-Wno-pass-failed");
  }
  if (!NamedRoot.empty())
    Plan.WrapperArgs.push_back("--cuda-path=" + NamedRoot.str());

  ArchFlags Archs(Plan);
  if (Error E = Archs.addChosen())
    return E;
  size_t OwnArgs = Plan.ClangArgs.size();
  for (size_t I = 0; I < Line.Args.size(); ++I)
    if (Error E = translate(Line, I, CompilesCuda, Archs, Plan))
      return E;
  std::vector<std::string> ArchArgs = Archs.finish(CompilesCuda);
  Plan.ClangArgs.insert(Plan.ClangArgs.begin() + OwnArgs, ArchArgs.begin(),
                        ArchArgs.end());
  append_range(Plan.ClangArgs, Line.unparsed());
  return Plan;
}
