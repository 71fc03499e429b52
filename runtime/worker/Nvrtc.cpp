#include "Nvrtc.h"
#include "Errors.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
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

struct NvrtcLibrary {
#define DECLARE(Name) decltype(&::Name) Name = nullptr;
  FOR_EACH_NVRTC_FUNCTION(DECLARE)
#undef DECLARE
  std::string Version;

  static Expected<NvrtcLibrary> load(const std::string &Path);
};

} // namespace

Expected<NvrtcLibrary> NvrtcLibrary::load(const std::string &Path) {
  if (Path.empty())
    return makeError("NVRTC was not found; set JITSPEC_CUDA_PATH to a CUDA "
                     "toolkit that has it");
  void *Handle = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Handle)
    return makeError(Twine("cannot load NVRTC: ") + dlerror());
  NvrtcLibrary Library;
#define LOAD(Name)                                                             \
  Library.Name = reinterpret_cast<decltype(&::Name)>(dlsym(Handle, #Name));    \
  if (!Library.Name)                                                           \
    return makeError(Path + " has no " #Name);
  FOR_EACH_NVRTC_FUNCTION(LOAD)
#undef LOAD
  int Major = 0, Minor = 0;
  Library.nvrtcVersion(&Major, &Minor);
  Library.Version = (Twine(Major) + "." + Twine(Minor)).str();
  // NVRTC opens this by name, and its folder need not be on the search path.
  dlopen((sys::path::parent_path(Path) + "/libnvrtc-builtins.so." +
          Library.Version)
             .str()
             .c_str(),
         RTLD_NOW | RTLD_LOCAL);
  return Library;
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

static std::vector<std::string> optionsFor(const SourceRequest &Request,
                                           const Toolkit &Kit) {
  // Nothing is read from the working directory, and NVRTC neither loads the
  // driver nor keeps a cache of its own.
  std::vector<std::string> Options = {"-arch=" + Request.GPU.str(),
                                      "--no-source-include", "--no-cache"};
  if (!Kit.Include.empty())
    append_values(Options, "-I" + Kit.Include, "-I" + Kit.Include + "/cccl");
  append_range(Options, Request.Options);
  return Options;
}

Expected<Entry> compileWithNvrtc(const SourceRequest &Request,
                                 const Toolkit &Kit) {
  Expected<NvrtcLibrary> Nvrtc = NvrtcLibrary::load(Kit.Nvrtc);
  if (!Nvrtc)
    return Nvrtc.takeError();
  std::vector<const char *> Texts, Names, Arguments;
  for (const SourceHeader &Header : Request.Headers) {
    Texts.push_back(Header.Text.Bytes.c_str());
    Names.push_back(Header.Name.c_str());
  }
  std::vector<std::string> Options = optionsFor(Request, Kit);
  for (const std::string &Option : Options)
    Arguments.push_back(Option.c_str());

  nvrtcProgram Program = nullptr;
  scope_exit Destroy([&] { Nvrtc->nvrtcDestroyProgram(&Program); });
  nvrtcResult Status = Nvrtc->nvrtcCreateProgram(
      &Program, Request.Text.c_str(), "source.cu",
      static_cast<int>(Texts.size()), Texts.data(), Names.data());
  for (const std::string &Expression : Request.NameExpressions)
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

  Entry Made = Request.emptyEntry();
  Made.Details.Tools = {"NVRTC " + Nvrtc->Version};
  Made.Code = output(Program, Nvrtc->nvrtcGetCUBINSize, Nvrtc->nvrtcGetCUBIN);
  if (!isCubin(Made.Code))
    return makeError("NVRTC makes no cubin with these options");
  Made.PTX = output(Program, Nvrtc->nvrtcGetPTXSize, Nvrtc->nvrtcGetPTX);
  Made.PTX.resize(StringRef(Made.PTX).rtrim('\0').size());
  for (const std::string &Expression : Request.NameExpressions) {
    const char *Symbol = nullptr;
    if (Nvrtc->nvrtcGetLoweredName(Program, Expression.c_str(), &Symbol) !=
        NVRTC_SUCCESS)
      return makeError("NVRTC has no symbol for '" + Expression + "'");
    Made.Details.Names.push_back({Expression, Symbol});
  }
  return Made;
}

} // namespace jitspec
