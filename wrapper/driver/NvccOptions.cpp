// Clang's option table would misread several of these: -lineinfo is a library
// to it, and -use_fast_math an undefined symbol. So wherever an argument
// starts, this table is asked first.

#include "NvccOptions.h"
#include "Errors.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace jitspec;

namespace {
enum class Takes : uint8_t {
  Nothing,
  Value,   ///< Any; it stands for {} in the meaning.
  Choice,  ///< One of those that have a row.
  List,    ///< The meaning applies to each item.
  Targets, ///< arch=...,code=...; the meaning applies to each code.
};

struct NvccOption {
  StringRef Short, Long; ///< nvcc takes either after one dash or two.
  Takes Kind;
  StringRef Meaning; ///< Clang's words.
  StringRef Chosen = "";
};

constexpr NvccOption Table[] = {
    {"arch", "gpu-architecture", Takes::Value, "--offload-arch={}"},
    {"gencode", "generate-code", Takes::Targets, "--offload-arch={}"},
    {"x", "x", Takes::Value, "-x {}"},
    {"Xcompiler", "compiler-options", Takes::List, "{}"},
    {"Xptxas", "ptxas-options", Takes::List, "-Xcuda-ptxas {}"},
    {"optf", "options-file", Takes::Value, "@{}"},
    {"maxrregcount", "maxrregcount", Takes::Value,
     "-Xcuda-ptxas --maxrregcount={}"},
    {"ptx", "ptx", Takes::Nothing, "--cuda-device-only -S"},
    {"cubin", "cubin", Takes::Nothing, "--cuda-device-only -c"},
    {"fatbin", "fatbin", Takes::Nothing, "--fatbin -c"}, // See Arguments.cpp.
    {"dc", "device-c", Takes::Nothing, "-fgpu-rdc -c"},
    {"rdc", "relocatable-device-code", Takes::Choice, "-fgpu-rdc", "true"},
    {"rdc", "relocatable-device-code", Takes::Choice, "-fno-gpu-rdc", "false"},
    {"G", "device-debug", Takes::Nothing,
     "-g --cuda-noopt-device-debug -Xarch_device -O0"},
    {"lineinfo", "generate-line-info", Takes::Nothing,
     "-Xarch_device -gline-tables-only"},
    {"default-stream", "default-stream", Takes::Choice,
     "-Xclang -fgpu-default-stream=per-thread", "per-thread"},
    {"default-stream", "default-stream", Takes::Choice, "", "legacy"},

    {"use_fast_math", "use_fast_math", Takes::Nothing,
     "-fgpu-approx-transcendentals -fgpu-flush-denormals-to-zero"},
    {"ftz", "ftz", Takes::Choice, "-fgpu-flush-denormals-to-zero", "true"},
    {"ftz", "ftz", Takes::Choice, "-fno-gpu-flush-denormals-to-zero", "false"},
    {"fmad", "fmad", Takes::Choice, "", "true"},
    {"fmad", "fmad", Takes::Choice, "-Xarch_device -ffp-contract=off", "false"},
    // These allow something, and never require it.
    {"restrict", "restrict", Takes::Nothing, ""},
    {"prec-div", "prec-div", Takes::Value, ""},
    {"prec-sqrt", "prec-sqrt", Takes::Value, ""},

    {"dopt", "dopt", Takes::Choice, "-Xarch_device -O3", "on"},
    // CMake starts every command for nvcc so, and nvcc optimizes device code
    // without being asked.
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler",
     Takes::Nothing, "-Xarch_device -O3"},

    // Clang always does these.
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Takes::Nothing, ""},
    {"expt-extended-lambda", "extended-lambda", Takes::Nothing, ""},
    // These are about nvcc's own tools and messages.
    {"ccbin", "compiler-bindir", Takes::Value, ""},
    {"Xcudafe", "Xcudafe", Takes::Value, ""},
    {"Xfatbin", "fatbin-options", Takes::Value, ""},
    {"diag-suppress", "diag-suppress", Takes::Value, ""},
    {"threads", "threads", Takes::Value, ""},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Takes::Nothing,
     ""},
};
} // namespace

static SmallVector<StringRef> itemsOf(Takes Kind, StringRef Value) {
  SmallVector<StringRef> Items;
  if (Kind == Takes::List)
    SplitString(Value, Items, ", ");
  else if (Kind == Takes::Targets)
    SplitString(Value.split("code=").second.split("arch=").first, Items,
                ",[]\\\"'");
  else
    Items.push_back(Value);
  return Items;
}

/// If \p Words start with an option of nvcc, takes it off and appends to \p Out
/// what it means.
static Expected<bool> takeNvccOption(ArrayRef<const char *> &Words,
                                     StringSaver &Saver,
                                     SmallVectorImpl<const char *> &Out) {
  StringRef Word = Words.front();
  auto [Spelling, Value] = Word.split('=');
  StringRef Name = Spelling.ltrim('-');
  auto Rows = make_filter_range(Table, [&](const NvccOption &O) {
    return Name == O.Short || Name == O.Long;
  });
  if (!Word.starts_with("-") || Rows.empty())
    return false;

  Words = Words.drop_front();
  if (Rows.begin()->Kind != Takes::Nothing && !Word.contains('=')) {
    if (Words.empty())
      return makeError("'" + Spelling + "' needs a value");
    Value = Words.consume_front();
  }
  auto Row = find_if(Rows, [&](const NvccOption &O) {
    return O.Kind != Takes::Choice || Value.equals_insensitive(O.Chosen);
  });
  if (Row == Rows.end() || itemsOf(Row->Kind, Value).empty())
    return makeError("'" + Value + "' is not a value of '" + Spelling + "'");

  SmallVector<StringRef> Patterns;
  SplitString(Row->Meaning, Patterns);
  // nvcc does not warn of a compile option on a link line, nor the reverse.
  Out.push_back("--start-no-unused-arguments");
  scope_exit End([&] { Out.push_back("--end-no-unused-arguments"); });
  for (StringRef Item : itemsOf(Row->Kind, Value))
    for (StringRef Pattern : Patterns)
      Out.push_back(Pattern.consume_back("{}")
                        ? Saver.save(Pattern + Item).data()
                        : Saver.save(Pattern).data());
  return true;
}

Expected<std::vector<const char *>>
jitspec::translateNvccOptions(ArrayRef<const char *> Args, StringSaver &Saver) {
  using namespace clang::options;
  opt::InputArgList List(Args.begin(), Args.end());
  bool HasSysroot =
      any_of(Args, [](StringRef A) { return A.starts_with("--sysroot"); });

  SmallVector<const char *> Out;
  for (ArrayRef<const char *> Rest = Args; !Rest.empty();) {
    Expected<bool> Taken = takeNvccOption(Rest, Saver, Out);
    if (!Taken)
      return Taken.takeError();
    if (*Taken)
      continue;

    // To clang, "=" stands for the sysroot.
    if (StringRef Dir = Rest.front();
        !HasSysroot && Dir.consume_front("-isystem=")) {
      Out.append({"-isystem", Dir.data()});
      Rest = Rest.drop_front();
      continue;
    }

    unsigned Begin = Args.size() - Rest.size(), End = Begin;
    clang::getDriverOptTable().ParseOneArg(List, End,
                                           opt::Visibility(ClangOption));
    size_t Count = std::clamp<size_t>(End - Begin, 1, Rest.size());
    append_range(Out, Rest.take_front(Count));
    Rest = Rest.drop_front(Count);
  }

  cl::ExpansionContext Context(Saver.getAllocator(),
                               cl::TokenizeGNUCommandLine);
  if (Error E = Context.expandResponseFiles(Out))
    return E;
  return std::vector<const char *>(Out.begin(), Out.end());
}
