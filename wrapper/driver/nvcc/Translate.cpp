#include "Translate.h"
#include "Archs.h"
#include "HostFlags.h"
#include "Identity.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

bool Translation::Input::isCuda() const {
  return Language == "cu" || Language == "cuda" ||
         (Language == "none" && sys::path::extension(Path) == ".cu");
}

bool Translation::Input::isPtx() const {
  return sys::path::extension(Path) == ".ptx";
}

bool Translation::Input::isForLinker() const {
  return is_contained<StringRef>({".o", ".obj", ".a", ".lib", ".so"},
                                 sys::path::extension(Path)) ||
         sys::path::filename(Path).contains(".so.");
}

Words Translation::with(ArrayRef<Input> Chosen) const {
  Words Args;
  size_t Done = 0;
  for (const Input &File : Chosen) {
    append_range(Args, ArrayRef(Flags).slice(Done, File.Position - Done));
    append_values(Args, "-x", File.Language, File.Path);
    Done = File.Position;
  }
  append_range(Args, drop_begin(Flags, Done));
  return Args;
}

namespace {
class Translator {
public:
  explicit Translator(const NvccLine &Line) : Line(Line) {}
  Error run();

  Translation Result;

private:
  Error addDefaults();
  void addArgument(const Argument &A);
  void addOption(const Argument &A);
  void addInput(const std::string &Path);
  void addDebugging();
  void addFloatingPoint();
  void addLanguage();
  void addDriverOptions();

  template <class... Ts> void add(Ts &&...Word) {
    addAll({std::string(Word)...});
  }
  void addAll(const Words &Flags);

  const NvccLine &Line;
  BuildOptions &Options = Result.Options;
  std::string Language = "none";
};
} // namespace

/// nvcc does not warn of a compile option on a link line, nor the reverse.
void Translator::addAll(const Words &Flags) {
  if (!Line.AsNvcc)
    Result.Flags.emplace_back("--start-no-unused-arguments");
  append_range(Result.Flags, Flags);
  if (!Line.AsNvcc)
    Result.Flags.emplace_back("--end-no-unused-arguments");
}

Error Translator::addDefaults() {
  // CMake starts every command for nvcc with the last of these.
  if (Line.AsNvcc || Line.has(Opt::DeviceOpt, Opt::ForwardToCompiler))
    add("-Xarch_device", "-O3");
  if (!Line.AsNvcc)
    return Error::success();

  // nvcc draws no conclusions from this undefined behaviour, and kernels rely
  // on that. A common one shuffles a variable that only one lane has set.
  for (const char *Flag :
       {"-fno-strict-aliasing", "-fno-strict-return", "-fno-finite-loops",
        "-fno-strict-float-cast-overflow"})
    add("-Xarch_device", Flag);
  append_values(Options.DeviceArgs, "-no-enable-noundef-analysis", "-mllvm",
                "-jitspec-gpu-conversions");
  // The host's flags were chosen for GCC, which has some that clang lacks.
  add("-Qunused-arguments", "-Wno-unknown-warning-option",
      "-Wno-error=ignored-optimization-argument");
  addAll(identifyingMacros(Line));
  std::string Compiler = namedHostCompiler(Line);
  if (Compiler.empty())
    return Error::success();
  Expected<Words> Flags = imitateHostCompiler(Compiler);
  if (Flags)
    addAll(*Flags);
  return Flags.takeError();
}

void Translator::addInput(const std::string &Path) {
  // nvcc has one -x for all files, and each of clang's holds until the next.
  Words Languages = Line.all(Opt::Language);
  Translation::Input File{Path, Languages.size() == 1 ? Languages[0] : Language,
                          Result.Flags.size()};
  if (File.isForLinker())
    File.Language = "none";
  else if (File.Language == "none" && sys::path::extension(Path) == ".c")
    File.Language = "c";
  Result.Inputs.push_back(File);
}

void Translator::addOption(const Argument &A) {
  if (A.is(Opt::Language)) {
    Language = A.Values.front();
    if (!Line.AsNvcc)
      add("-x", Language);
  } else if (A.is(Opt::Werror)) {
    for (const std::string &Kind : A.Values)
      if (Kind == "all-warnings")
        add("-Werror");
      else if (Kind == "reorder" || Kind == "deprecated-declarations")
        add("-Werror=" + Kind);
  } else if (!A.Option->ClangWords.empty()) {
    for (const std::string &Value :
         A.Option->Kind == Takes::Nothing ? Words(1) : A.Values) {
      Words Flags;
      for (StringRef Word : split(A.Option->ClangWords, ' '))
        Flags.push_back(Word.consume_back("{}") ? Word.str() + Value
                                                : Word.str());
      addAll(Flags);
    }
  }
}

void Translator::addArgument(const Argument &A) {
  StringRef Word = A.Typed.front();
  if (A.Option) {
    addOption(A);
  } else if (A.IsInput && Line.AsNvcc) {
    addInput(A.Values.front());
  } else if (!Line.hasClang({OPT__sysroot_EQ}) &&
             Word.consume_front("-isystem=")) {
    add("-isystem", Word); // To clang, "=" stands for the sysroot.
  } else {
    bool ForHost =
        Line.AsNvcc &&
        (Word == "-O" || Line.has(Opt::ForwardAll, Opt::ForwardToCompiler));
    append_range(Result.Flags, ForHost ? forHostCode(A) : A.Typed);
  }
}

void Translator::addDebugging() {
  if (Line.has(Opt::DeviceDebug) && !Line.has(Opt::DeviceOpt)) {
    add("-g", "--cuda-noopt-device-debug", "-Xarch_device", "-O0");
    if (Line.AsNvcc)
      Options.CudaMacros.emplace_back("__CUDACC_DEBUG__");
  } else if (Line.has(Opt::DeviceDebug, Opt::LineInfo)) {
    add("-Xarch_device", "-gline-tables-only");
  }
}

/// Each choice ends up in the bitcode, so it holds for variants too, and for
/// this file alone in a device link.
void Translator::addFloatingPoint() {
  bool Fast = Line.has(Opt::FastMath);
  if (Fast || Line.has(Opt::Ftz))
    add(Line.isOn(Opt::Ftz, Fast) ? "-fgpu-flush-denormals-to-zero"
                                  : "-fno-gpu-flush-denormals-to-zero");
  if (!Line.isOn(Opt::Fmad, true))
    add("-Xarch_device", "-ffp-contract=off");

  Words &Device = Options.DeviceArgs;
  if (Line.isOn(Opt::PreciseSqrt, Line.AsNvcc && !Fast))
    append_values(Device, "-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1");
  if (!Line.isOn(Opt::PreciseDiv, !Fast))
    append_values(Device, "-mllvm",
                  Fast ? "-jitspec-divide=approx" : "-jitspec-divide=full");
  else if (!Line.isOn(Opt::PreciseSqrt, !Fast))
    append_values(Device, "-mllvm", "-nvptx-rsqrt-approx-opt=false");
  if (!Fast)
    return;
  // Approximations are short but slow to answer. nvcc hides that by unrolling
  // loops of them four to eight times, where LLVM would stop at two.
  append_values(Device, "-mllvm", "-unroll-partial-threshold=200");
  // Clang's headers define each function by a call of libdevice.
  for (const char *Name : {"sinf", "cosf", "tanf", "sincosf", "tanhf", "expf",
                           "exp10f", "logf", "log2f", "log10f", "powf"})
    Device.push_back((Twine("-D__nv_") + Name + "=__nv_fast_" + Name).str());
}

void Translator::addLanguage() {
  if (Line.has(Opt::Rdc, Opt::DeviceW) || Line.isRelocatable())
    add(Line.isRelocatable() ? "-fgpu-rdc" : "-fno-gpu-rdc");
  if (Line.last(Opt::DefaultStream) == "per-thread")
    add("-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (Line.has(Opt::KeepFunctions))
    append_values(Options.DeviceArgs, "-mllvm", "-jitspec-keep-functions");
  if (!Line.AsNvcc)
    return;
  append_values(Options.DeviceArgs, "-mllvm", "-jitspec-libdevice-as-nvcc",
                "-mllvm", "-jitspec-widen-copies", "-mllvm",
                "-jitspec-unroll-more");
  if (Line.has(Opt::ExtendedLambda, Opt::ExptLambda))
    Options.CudaMacros.emplace_back("__JITSPEC_EXTENDED_LAMBDA__");
  if (Line.has(Opt::RelaxedConstexpr))
    Options.CudaMacros.emplace_back("__CUDACC_RELAXED_CONSTEXPR__");
  if (Line.isOn(Opt::StaticStubs, true) && !Line.isRelocatable())
    append_values(Options.HostArgs, "-mllvm", "-jitspec-local-stubs");
  // PyTorch exports templates, such as const_data_ptr, under GCC's names. Clang
  // has given those other names since version 18.
  if (any_of(Line.all(Opt::Define),
             [](StringRef Macro) {
               return Macro.starts_with("TORCH_EXTENSION_NAME=");
             }) &&
      !Line.hasClang({OPT_fclang_abi_compat_EQ}))
    add("-fclang-abi-compat=17");
  if (Line.isOn(Opt::BriefMessages, false))
    add("-fno-caret-diagnostics", "-fno-show-column");
}

void Translator::addDriverOptions() {
  Options.AsNvcc = Line.AsNvcc;
  Options.DryRun = Line.has(Opt::DryRun);
  Options.Verbose = Options.DryRun || Line.has(Opt::Verbose);
  if (Line.has(Opt::Verbose) && !identifiesAsNvcc(Line)) {
    Options.Verbose = false;
    add("-v");
  }
  to_integer(Line.last(Opt::Threads, "1"), Options.Threads);
  if (Line.has(Opt::Keep, Opt::SaveTemps))
    Options.KeepDir = Line.last(Opt::KeepDir, ".");
  if (Line.has(Opt::Cudart))
    Options.WrapperArgs.push_back("--cudart=" + Line.last(Opt::Cudart));
  if (Line.has(Opt::NoDeviceLink))
    Options.WrapperArgs.emplace_back("--no-device-link");
}

Error Translator::run() {
  if (Error E = chooseArchs(Line).moveInto(Options.Archs))
    return E;
  if (Error E = addDefaults())
    return E;
  // As with nvcc these come first, so that -O wins over -Xcompiler -O0.
  for (const Argument &A : parseAsClang(Line.all(Opt::HostOptions)))
    addAll(forHostCode(A));
  addDebugging();
  addFloatingPoint();
  addLanguage();
  addDriverOptions();
  for (const Argument &A : Line.Args)
    addArgument(A);
  // Last, because -Wall turns it on. GCC takes these arrays without a word.
  if (Line.AsNvcc && none_of(Result.Flags, [](StringRef Flag) {
        return Flag.starts_with("-W") && Flag.contains("vla");
      }))
    add("-Wno-vla-cxx-extension");
  return Error::success();
}

Expected<Translation> jitspec::translate(const NvccLine &Line) {
  Translator T(Line);
  if (Error E = T.run())
    return E;
  return std::move(T.Result);
}
