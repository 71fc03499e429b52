#include "NvrtcLibrary.h"
#include "CudaVersion.h"
#include "Errors.h"
#include "SharedLibrary.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include <nvrtc.h>

using namespace llvm;

#define FOR_EACH_NVRTC_FUNCTION(X)                                             \
  X(nvrtcAddNameExpression)                                                    \
  X(nvrtcCompileProgram)                                                       \
  X(nvrtcCreateProgram)                                                        \
  X(nvrtcDestroyProgram)                                                       \
  X(nvrtcGetCUBIN)                                                             \
  X(nvrtcGetCUBINSize)                                                         \
  X(nvrtcGetErrorString)                                                       \
  X(nvrtcGetLoweredName)                                                       \
  X(nvrtcGetPTX)                                                               \
  X(nvrtcGetPTXSize)                                                           \
  X(nvrtcGetProgramLog)                                                        \
  X(nvrtcGetProgramLogSize)                                                    \
  X(nvrtcVersion)

namespace jitspec {
namespace {

struct Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name.
#define DECLARE(Name) decltype(&::Name) Name = nullptr;
  FOR_EACH_NVRTC_FUNCTION(DECLARE)
#undef DECLARE
  std::string Version;
  CudaVersion Cuda;

  static Expected<Library> load(const std::string &Path);
};

} // namespace

Expected<Library> Library::load(const std::string &Path) {
  if (Path.empty())
    return makeError("NVRTC was not found; set JITSPEC_CUDA_PATH to a CUDA "
                     "toolkit that has it");
  SharedLibrary File(Path);
  Library Nvrtc;
#define LOAD(Name) File.bind(Nvrtc.Name, #Name);
  FOR_EACH_NVRTC_FUNCTION(LOAD)
#undef LOAD
  if (Error E = File.check())
    return withContext("cannot load NVRTC", std::move(E));

  int Major = 0, Minor = 0;
  Nvrtc.nvrtcVersion(&Major, &Minor);
  Nvrtc.Cuda = {unsigned(Major * 1000 + Minor * 10)};
  Nvrtc.Version = Nvrtc.Cuda.str();
  // NVRTC opens this by name, and its folder need not be on the search path.
  SharedLibrary Builtins(sys::path::parent_path(Path).str() +
                         "/libnvrtc-builtins.so." + Nvrtc.Version);
  return Nvrtc;
}

static std::string output(nvrtcProgram Program,
                          nvrtcResult (*GetSize)(nvrtcProgram, size_t *),
                          nvrtcResult (*Get)(nvrtcProgram, char *)) {
  size_t Size = 0;
  if (GetSize(Program, &Size) != NVRTC_SUCCESS || !Size)
    return "";
  std::string Bytes(Size, '\0');
  return Get(Program, Bytes.data()) == NVRTC_SUCCESS ? Bytes : "";
}

Expected<NvrtcOutput> runNvrtc(const NvrtcJob &Job, const Toolkit &Kit) {
  Expected<Library> Nvrtc = Library::load(Kit.Nvrtc);
  if (!Nvrtc)
    return Nvrtc.takeError();
  std::vector<const char *> Texts, Names, Arguments;
  for (const NvrtcFile &Header : Job.Headers) {
    Texts.push_back(Header.Text.c_str());
    Names.push_back(Header.Name.c_str());
  }
  // Nothing is read from the working directory, and NVRTC neither loads the
  // driver nor keeps a cache of its own.
  std::vector<std::string> Options{"--no-source-include"};
  if (Nvrtc->Cuda.nvrtcTakesNoCache())
    Options.emplace_back("--no-cache");
  if (!Kit.Include.empty())
    append_values(Options, "-I" + Kit.Include, "-I" + Kit.Include + "/cccl");
  append_range(Options, Job.Options);
  for (const std::string &Option : Options)
    Arguments.push_back(Option.c_str());

  nvrtcProgram Program = nullptr;
  scope_exit Destroy([&] { Nvrtc->nvrtcDestroyProgram(&Program); });
  nvrtcResult Status = Nvrtc->nvrtcCreateProgram(
      &Program, Job.Source.Text.c_str(), Job.Source.Name.c_str(),
      static_cast<int>(Texts.size()), Texts.data(), Names.data());
  for (const std::string &Expression : Job.NameExpressions)
    if (Status == NVRTC_SUCCESS)
      Status = Nvrtc->nvrtcAddNameExpression(Program, Expression.c_str());
  if (Status == NVRTC_SUCCESS)
    Status = Nvrtc->nvrtcCompileProgram(
        Program, static_cast<int>(Arguments.size()), Arguments.data());
  if (Status != NVRTC_SUCCESS) {
    std::string Log = output(Program, Nvrtc->nvrtcGetProgramLogSize,
                             Nvrtc->nvrtcGetProgramLog);
    StringRef Text = StringRef(Log).rtrim('\0').trim();
    return makeError(
        "NVRTC failed: " +
        (Text.empty() ? Nvrtc->nvrtcGetErrorString(Status) : Text));
  }

  NvrtcOutput Made{
      output(Program, Nvrtc->nvrtcGetPTXSize, Nvrtc->nvrtcGetPTX),
      output(Program, Nvrtc->nvrtcGetCUBINSize, Nvrtc->nvrtcGetCUBIN),
      {},
      Nvrtc->Version};
  Made.PTX.resize(StringRef(Made.PTX).rtrim('\0').size());
  for (const std::string &Expression : Job.NameExpressions) {
    const char *Symbol = nullptr;
    if (Nvrtc->nvrtcGetLoweredName(Program, Expression.c_str(), &Symbol) !=
        NVRTC_SUCCESS)
      return makeError("NVRTC has no symbol for '" + Expression + "'");
    Made.Symbols.emplace_back(Symbol);
  }
  return Made;
}

} // namespace jitspec
