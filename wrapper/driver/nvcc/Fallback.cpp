#include "Fallback.h"
#include "Arch.h"
#include "Errors.h"
#include "Messages.h"
#include "Programs.h"
#include "Scratch.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include <unistd.h>

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

Expected<bool> jitspec::wantsFallback(const NvccLine &Line) {
  std::string Choice = Line.last(Opt::Fallback);
  std::string Text = sys::Process::GetEnv("JITSPEC_FALLBACK").value_or("");
  if (StringRef Value = StringRef(Text).trim();
      Choice.empty() && !Value.empty()) {
    Expected<Words> Read = readValues(nvccOption(Opt::Fallback), Value);
    if (!Read)
      return withContext("'" + Value + "' is not a value of JITSPEC_FALLBACK",
                         Read.takeError());
    Choice = Read->front();
  }
  return Choice == "nvcc" && !Line.isRelocatable() && !Line.has(Opt::DryRun);
}

/// What stands for one of clang's options on nvcc's command line.
static Words fromClang(const Argument &A) {
  Words Result;
  if (A.ClangId == OPT_offload_arch_EQ)
    for (StringRef List : A.Values)
      for (StringRef Name : split(List, ','))
        if (std::optional<Arch> Target = expectedToOptional(Arch::parse(Name)))
          Result.push_back("-gencode=arch=compute_" + Target->str().substr(3) +
                           ",code=[compute_" + Target->str().substr(3) + "," +
                           Target->str() + "]");
  if (A.ClangId == OPT_Xcuda_ptxas)
    Result = {"-Xptxas", A.Values.front()};

  StringRef Word = A.Typed.front();
  bool OnlyClangHasIt = Word.starts_with("-X") || Word.starts_with("-R") ||
                        Word == "-mllvm" ||
                        Regex("^-[-f](no-)?(cuda|gpu|offload)-").match(Word);
  if (OnlyClangHasIt)
    return Result;
  // nvcc would take these for its own.
  if (Word.starts_with("-Werror") || Word == "-O")
    return {"-Xcompiler", Word.str()};
  return A.Typed;
}

static Words nvccOptionsOf(const NvccLine &Line) {
  using enum Opt;
  Words Result = {"-forward-unknown-to-host-compiler"};
  for (const Argument &A : Line.Args) {
    if (A.is(Standard) && StringRef(A.Values.front()).starts_with("gnu"))
      Result.push_back("-std=c" + A.Values.front().substr(3));
    else if (!A.Option && !A.IsInput)
      append_range(Result, fromClang(A));
    else if (A.Option && !is_contained({Output, Language, Link, Lib, Run,
                                        RunArgs, Fallback, Identify},
                                       A.Option->Id))
      append_range(Result, A.Typed);
  }
  return Result;
}

/// Calls \p Action, and returns what it and its programs wrote to stderr.
static Expected<std::string> captureErrors(function_ref<void()> Action) {
  auto Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  int File = -1;
  if (std::error_code EC =
          sys::fs::openFileForWrite((*Folder)->path("log"), File))
    return createFileError((*Folder)->path("log"), EC);
  int Saved = dup(STDERR_FILENO);
  dup2(File, STDERR_FILENO);
  Action();
  dup2(Saved, STDERR_FILENO);
  close(Saved);
  close(File);
  return (*Folder)->read("log");
}

static StringRef firstError(StringRef Log) {
  Regex IsError("(error|fatal) *:");
  for (StringRef Text : split(Log, '\n'))
    if (IsError.match(Text))
      return Text;
  return Log.split('\n').first;
}

Expected<int> jitspec::compileOrFallBack(const NvccLine &Line,
                                         const std::string &Source,
                                         const Words &Phase,
                                         function_ref<int()> Compile,
                                         const Installation &Install) {
  Expected<Toolkit> Kit = findBuildToolkit(Line.toolkitRoot());
  if (!Kit)
    return Kit.takeError();
  int Status = 0;
  Expected<std::string> Log = captureErrors([&] { Status = Compile(); });
  if (!Log)
    return Log.takeError();

  std::string Nvcc = Kit->Root + "/bin/nvcc";
  bool HasNvcc = sys::fs::can_execute(Nvcc) &&
                 !sys::fs::equivalent(Nvcc, Install.program());
  if (!Status || !HasNvcc) {
    errs() << *Log;
    if (Status)
      return makeError("cannot fall back: '" + Nvcc + "' is not NVIDIA's nvcc");
    return 0;
  }

  warn("'" + Source + "' goes to nvcc, and its kernels get no JIT, because: " +
       firstError(*Log));
  // The line holds their options already.
  unsetenv("NVCC_PREPEND_FLAGS");
  unsetenv("NVCC_APPEND_FLAGS");
  Words Command = {Nvcc};
  append_range(Command, nvccOptionsOf(Line));
  append_range(Command, Phase);
  append_values(Command, "-x", "cu", Source);
  return runProgram(Command);
}
