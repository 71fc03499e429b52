#include "JobFlags.h"
#include "clang/Driver/Job.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;
using clang::driver::Command;

static uint32_t optLevel(const opt::ArgList &Args) {
  const opt::Arg *A = Args.getLastArg(OPT_O_Group);
  if (!A || A->getOption().matches(OPT_O0))
    return 0;
  if (!A->getOption().matches(OPT_O))
    return 3; // -O4 and -Ofast.
  StringRef Value = A->getValue();
  uint32_t Level = 0;
  if (Value.getAsInteger(10, Level))
    return Value == "g" ? 1 : 2; // -Os and -Oz also mark each function.
  return std::min(Level, 3U);
}

static uint32_t ptxVersion(const opt::ArgList &Args) {
  uint32_t Newest = 0;
  for (const opt::Arg *A : Args.filtered(OPT_target_feature)) {
    StringRef Feature = A->getValue();
    uint32_t Version = 0;
    if (Feature.consume_front("+ptx") && !Feature.getAsInteger(10, Version))
      Newest = std::max(Newest, Version);
  }
  return Newest;
}

static std::vector<std::string> ptxasArgs(const Command &Ptxas) {
  StringRef Input = Ptxas.getInputInfos().front().getFilename();
  std::vector<std::string> Kept;
  ArrayRef<const char *> Args = Ptxas.getArguments();
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef A = Args[I];
    if (A == "--gpu-name" || A == "--output-file")
      ++I;
    else if (!is_contained<StringRef>({Input, "-m64", "-c", "-v"}, A))
      Kept.push_back(A.str());
  }
  return Kept;
}

CodegenFlags jitspec::flagsOfJobs(const Command &Compile,
                                  const Command &Ptxas) {
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Args = clang::getDriverOptTable().ParseArgs(
      Compile.getArguments(), MissingIndex, MissingCount,
      opt::Visibility(CC1Option));

  StringRef Contract = Args.getLastArgValue(OPT_ffp_contract, "fast");
  if (Contract == "fast-honor-pragmas")
    Contract = "fast";

  return {.OptLevel = optLevel(Args),
          .PtxVersion = ptxVersion(Args),
          .FpContract = Contract.str(),
          .PtxasArgs = ptxasArgs(Ptxas),
          .LlvmArgs = Args.getAllArgValues(OPT_mllvm)};
}
