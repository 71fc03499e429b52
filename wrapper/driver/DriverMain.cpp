// clang++ with one more flag, which stock clang would reject. Without the flag
// this program replaces itself by stock clang. Under the name jitspec-cuda, or
// nvcc, it needs no flag and reads its command line as nvcc does.

#include "Arguments.h"
#include "Build.h"
#include "Errors.h"
#include "Identity.h"
#include "Messages.h"
#include "Phases.h"
#include "clang/Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;
using namespace jitspec;

static int becomeStockClang(std::vector<const char *> Args) {
  std::string Clang = Installation::llvmTool("clang++");
  Args.insert(Args.begin(), Clang.c_str());
  Args.push_back(nullptr);
  execv(Clang.c_str(), const_cast<char *const *>(Args.data()));
  return report(
      makeError("cannot run '" + Clang + "': " + errnoAsErrorCode().message()));
}

static Words flagsOfVariable(StringRef Name) {
  return splitAtBlanks(sys::Process::GetEnv(Name).value_or(""));
}

static Expected<int> buildWithJit(ArrayRef<const char *> Args, bool AsNvcc) {
  Words Typed = AsNvcc ? flagsOfVariable("NVCC_PREPEND_FLAGS") : Words();
  append_range(Typed, Args);
  if (AsNvcc)
    append_range(Typed, flagsOfVariable("NVCC_APPEND_FLAGS"));
  Expected<NvccLine> Line = NvccLine::parse(Typed, AsNvcc);
  if (!Line)
    return Line.takeError();

  Expected<bool> Answered = answerQuestion(*Line);
  if (!Answered)
    return Answered.takeError();
  if (*Answered)
    return 0;
  Installation Install;
  describeToolkit(*Line, Install);
  Expected<Translation> Translated = translate(*Line);
  if (!Translated)
    return Translated.takeError();
  return PhaseRunner(*Line, std::move(*Translated), Install).run();
}

int main(int Argc, const char **Argv) {
  std::vector<const char *> Typed(Argv + 1, Argv + Argc);
  StringRef Name = sys::path::filename(Argv[0]);
  bool AsNvcc = Name == "jitspec-cuda" || Name == "nvcc";
  if (AsNvcc)
    ProgramName = "jitspec-cuda";

  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded(Argv, Argv + Argc);
  if (Error E = clang::driver::expandResponseFiles(
          Expanded, /*ClangCLMode=*/false, Allocator))
    return report(std::move(E));
  std::vector<const char *> Args(Expanded.begin() + 1, Expanded.end());

  FlagState Flag = takeFlag(Args);
  if (Flag == FlagState::Absent && !AsNvcc)
    return becomeStockClang(std::move(Typed));
  if (Flag == FlagState::Off &&
      sys::commandLineFitsWithinSystemLimits(Argv[0], Args))
    return becomeStockClang(std::move(Args));

  InitLLVM Init(Argc, Argv);
  if (Flag == FlagState::Off)
    return buildAsStockClang(Args);
  Expected<int> Status = buildWithJit(Args, AsNvcc);
  return Status ? *Status : report(Status.takeError());
}
