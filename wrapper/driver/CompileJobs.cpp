#include "CompileJobs.h"
#include "Request.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;
using namespace clang::options;

/// What clang includes in a CUDA file, unless told not to.
constexpr StringLiteral CudaHeaders = "__clang_cuda_runtime_wrapper.h";
constexpr StringLiteral StreamMacro = "CUDA_API_PER_THREAD_DEFAULT_STREAM";

bool jitspec::comesFromCuda(const Action *A) {
  if (isa<InputAction>(A))
    return types::isCuda(A->getType());
  return any_of(A->getInputs(), comesFromCuda);
}

/// Whether the command line leaves the macro for per-thread streams defined.
/// cudart's header goes by the macro, but clang's launches by an option.
static bool asksForPerThreadStreams(const Compilation &C) {
  bool Defined = false;
  for (const Command &Job : C.getJobs()) {
    ArrayRef<const char *> Args = Job.getArguments();
    for (size_t I = 0; I < Args.size(); ++I) {
      StringRef Macro = Args[I];
      bool Defines = Macro.consume_front("-D");
      if (!Defines && !Macro.consume_front("-U"))
        continue;
      if (Macro.empty() && I + 1 < Args.size())
        Macro = Args[++I];
      if (Macro.split('=').first == StreamMacro)
        Defined = Defines;
    }
  }
  return Defined;
}

namespace {
class CompileEditor {
public:
  CompileEditor(Compilation &C, const BuildPlan &Plan,
                const Installation &Install)
      : C(C), Plan(Plan), Install(Install),
        PerThreadStreams(asksForPerThreadStreams(C)) {}

  void editCuda(Command &Job);
  void editPlain(Command &Job);
  void preferToolkitHeaders(Command &Job);

private:
  std::vector<std::string> macrosFor(std::optional<Arch> Target) const;
  void selectArch(Command &Job, Arch Target);
  void defineArchList(Command &Job);
  void leaveFusionToPlugin(Command &Job);
  std::string compilationUnitID(StringRef Source) const;
  std::string notesFileFor(StringRef Source);

  Compilation &C;
  const BuildPlan &Plan;
  const Installation &Install;
  bool PerThreadStreams;
  StringMap<std::string> NotesFiles;
};
} // namespace

/// With RDC this is part of the names of statics. Clang's own hash takes in the
/// names of the outputs, so that equal builds would give different bytes.
std::string CompileEditor::compilationUnitID(StringRef Source) const {
  SmallString<256> Text;
  if (sys::fs::real_path(Source, Text))
    Text = Source;
  for (const opt::Arg *A : C.getInputArgs()) {
    const opt::Option &O = A->getOption();
    if (O.matches(OPT_D) || O.matches(OPT_U) || O.matches(OPT_I) ||
        O.matches(OPT_include) || O.matches(OPT_f_Group) ||
        O.matches(OPT_m_Group) || O.matches(OPT_O_Group) ||
        O.matches(OPT_Xarch_host))
      Text.append({"\n", A->getAsString(C.getInputArgs())});
  }
  return contentHash(Text).substr(0, 16);
}

/// Where our clang plugin's device jobs leave notes for the host job.
std::string CompileEditor::notesFileFor(StringRef Source) {
  std::string &Path = NotesFiles[Source];
  if (Path.empty())
    Path = C.addTempFile(C.getArgs().MakeArgString(
        C.getDriver().GetTemporaryPath("notes", "txt")));
  return Path;
}

std::vector<std::string>
CompileEditor::macrosFor(std::optional<Arch> Target) const {
  std::vector<std::string> Macros = Plan.CudaMacros;
  if (C.getArgs().hasFlag(OPT_fgpu_rdc, OPT_fno_gpu_rdc, false))
    Macros.emplace_back("__CUDACC_RDC__");
  // With a later version, omp.h needs pragmas that only the host understands.
  if (Target && Plan.AsNvcc &&
      C.getArgs().hasFlag(OPT_fopenmp, OPT_fopenmp_EQ, OPT_fno_openmp, false))
    Macros.emplace_back("_OPENMP=201511");
  if (Target && Target->Suffix)
    Macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" +
                     utostr(Target->SM * 10));
  if (Target && Target->Suffix == 'a')
    append_values(Macros, "__CUDA_ARCH_SPECIFIC__=" + utostr(Target->SM * 10),
                  "__CUDA_ARCH_FEAT_SM" + utostr(Target->SM) + "_ALL");
  for (std::string &Macro : Macros)
    Macro.insert(0, "-D");
  return Macros;
}

void CompileEditor::selectArch(Command &Job, Arch Target) {
  // Clang asks for no newer PTX than CUDA 12.9's, which lacks some archs and
  // directives.
  appendArgs(C, Job,
             {"-target-feature", "+ptx" + utostr(Plan.Cuda.ptxVersion())});
  if (Target.Suffix != 'f')
    return;
  setValue(C, Job, "-target-cpu", Arch{Target.SM}.str());
  appendArgs(C, Job,
             {"-target-feature", "+" + Target.str(),
              "-plugin-arg-jitspec-family", Target.str()});
}

/// Under "fast", which is the default, the back end would fuse whatever it
/// finds. The other mode only marks what may be fused.
void CompileEditor::leaveFusionToPlugin(Command &Job) {
  StringRef Mode = "fast";
  for (StringRef A : Job.getArguments())
    if (A.consume_front("-ffp-contract="))
      Mode = A;
  if (Mode == "fast")
    appendArgs(C, Job, {"-ffp-contract=fast-honor-pragmas"});
}

/// CUB chooses among these archs, and Thrust's namespace is named after them.
/// Clang would list the aliases of families, and leave C++ files out.
void CompileEditor::defineArchList(Command &Job) {
  constexpr StringLiteral Option = "-D__CUDA_ARCH_LIST__=";
  if (Plan.ArchList.empty())
    return;
  ArgPosition Known = find_if(
      Job.getArguments(), [&](StringRef A) { return A.starts_with(Option); });
  if (Known != Job.getArguments().end())
    replaceArgs(C, Job, Known, Known + 1, Option.str() + Plan.ArchList);
  else if (Plan.AsNvcc)
    appendArgs(C, Job, Option.str() + Plan.ArchList);
}

/// Clang searches the toolkit last, and so would take the headers of another
/// version that is installed in the system's folders.
void CompileEditor::preferToolkitHeaders(Command &Job) {
  ArgPosition Local = std::ranges::adjacent_find(
      Job.getArguments(), [](StringRef Option, StringRef Folder) {
        return Option == "-internal-isystem" &&
               Folder.ends_with("/usr/local/include");
      });
  if (!Plan.CudaInclude.empty() && Plan.CudaInclude != "/usr/include" &&
      Local != Job.getArguments().end())
    insertArgs(C, Job, Local,
               {"-internal-isystem", Plan.CudaInclude, "-internal-isystem",
                Plan.Cuda.ccclFolder(Plan.CudaInclude)});
}

void CompileEditor::editCuda(Command &Job) {
  defineArchList(Job);

  // Ours come first, so that the user's override them.
  std::optional<Arch> Target = archOf(Job);
  std::vector<std::string> Defaults = macrosFor(Target);
  append_range(Defaults, Target ? Plan.DeviceArgs : Plan.HostArgs);
  // This option defines the macro too, and the user's value may be another.
  if (PerThreadStreams)
    append_values(Defaults, "-fgpu-default-stream=per-thread",
                  "-U" + StreamMacro.str());
  insertArgs(C, Job, findArg(Job, "-aux-triple"), Defaults);

  appendArgs(C, Job,
             {"-load", Install.passPlugin(),
              "-fpass-plugin=" + Install.passPlugin(), "-load",
              Install.clangPlugin(), "-plugin-arg-jitspec-nvcc",
              "notes=" + notesFileFor(sourceOf(Job))});
  if (hasArg(Job, CudaHeaders)) {
    insertArgs(C, Job, findArg(Job, CudaHeaders) + 1,
               {"-include", Install.compatHeader()});
    appendArgs(C, Job,
               {"-internal-isystem", Plan.Cuda.ccclFolder(Plan.CudaInclude)});
  }
  if (!C.getArgs().hasArg(OPT_cuid_EQ, OPT_fuse_cuid_EQ))
    appendArgs(C, Job, {"-cuid=" + compilationUnitID(sourceOf(Job))});
  if (Target) {
    selectArch(Job, *Target);
    leaveFusionToPlugin(Job);
  } else {
    appendArgs(C, Job,
               {"-mllvm", "-jitspec-thunks=" + Install.thunks(), "-mllvm",
                "-jitspec-runtime=" + Install.runtimeToLoad()});
  }
}

void CompileEditor::editPlain(Command &Job) {
  // Beside a CUDA file, a C++ file gets clang's CUDA versions of the standard
  // headers too. They do not compile once it has included cuda_runtime.h.
  ArgPosition Folder = find_if(Job.getArguments(), [](StringRef A) {
    return A.ends_with("/cuda_wrappers");
  });
  if (!Plan.CudaRoot.empty() && Folder != Job.getArguments().end() &&
      StringRef(Folder[-1]) == "-internal-isystem")
    replaceArgs(C, Job, Folder - 1, Folder + 1, {});

  if (!Plan.AsNvcc)
    return;
  defineArchList(Job);

  // nvcc's -std is for C++ files only.
  ArgPosition Standard = find_if(Job.getArguments(), [](StringRef A) {
    return A.starts_with("-std=") && A.contains("++");
  });
  if (Standard != Job.getArguments().end() &&
      !types::isCXX(Job.getInputInfos().front().getType()))
    replaceArgs(C, Job, Standard, Standard + 1, {});
}

void jitspec::editCompileJobs(Compilation &C, const BuildPlan &Plan,
                              const Installation &Install) {
  CompileEditor Editor(C, Plan, Install);
  for (Command &Job : C.getJobs()) {
    if (!hasArg(Job, "-cc1"))
      continue;
    Editor.preferToolkitHeaders(Job);
    if (comesFromCuda(&Job.getSource()))
      Editor.editCuda(Job);
    else
      Editor.editPlain(Job);
  }
}
