#include "Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace jitspec;

constexpr NvccOption Table[] = {
#define NVCC_OPTION(Id, Long, Short, Kind, Choices, Handled, Words, Text)      \
  {Opt::Id, Long, Short, Takes::Kind, Choices, Handling::Handled, Words, Text},
#include "Options.def"
};

ArrayRef<NvccOption> jitspec::nvccOptions() { return Table; }

const NvccOption &jitspec::nvccOption(Opt Id) { return Table[size_t(Id)]; }

bool jitspec::isSharedWithClang(Opt Id) {
  using enum Opt;
  constexpr Opt Common[] = {Architecture,
                            Gencode,
                            Language,
                            HostOptions,
                            PtxasOptions,
                            OptionsFile,
                            MaxRegisters,
                            Ptx,
                            Cubin,
                            Fatbin,
                            DeviceC,
                            Rdc,
                            DeviceDebug,
                            LineInfo,
                            DefaultStream,
                            FastMath,
                            Ftz,
                            Fmad,
                            Restrict,
                            PreciseDiv,
                            PreciseSqrt,
                            DeviceOpt,
                            ForwardToCompiler,
                            RelaxedConstexpr,
                            ExtendedLambda,
                            ExptLambda,
                            HostCompiler,
                            FrontEndOptions,
                            FatbinOptions,
                            DiagSuppress,
                            Threads,
                            WarnTargets};
  return is_contained(Common, Id);
}

static std::string describeValue(const NvccOption &O) {
  if (!O.Choices.empty() && O.Handled != Handling::Refuse)
    return "`" + join(split(O.Choices, ' '), "`, `") + "`";
  switch (O.Kind) {
  case Takes::Nothing:
    return "";
  case Takes::Number:
  case Takes::Level:
    return "number";
  case Takes::Value:
  case Takes::Choice:
    return "text";
  default:
    return "list";
  }
}

static std::string describeHandling(const NvccOption &O) {
  if (O.Handled == Handling::Translate)
    return "";
  if (O.Handled == Handling::Ignore)
    return "Ignored. ";
  return O.Choices.empty() ? "Refused. "
                           : "Refused, but for `" + O.Choices.str() + "`. ";
}

void jitspec::printOptionTable(raw_ostream &OS) {
  OS << "| option | value | what it does |\n|---|---|---|\n";
  for (const NvccOption &O : Table) {
    OS << "| `--" << O.Long << '`';
    if (O.Short != O.Long)
      OS << ", `-" << O.Short << '`';
    OS << (isSharedWithClang(O.Id) ? " *" : "") << " | " << describeValue(O)
       << " | " << describeHandling(O) << O.Text << " |\n";
  }
}
