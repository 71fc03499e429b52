#include "Programs.h"
#include "Errors.h"
#include "Scratch.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace jitspec;

Expected<int> jitspec::runProgram(const std::vector<std::string> &Command) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  if (!Path)
    return makeError("cannot find '" + Command.front() + "'");
  std::string Trouble;
  int Status = sys::ExecuteAndWait(
      *Path, SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt, {}, 0, 0, &Trouble);
  if (Status < 0)
    return makeError("'" + *Path + "' failed: " + Trouble);
  return Status;
}

std::optional<std::string>
jitspec::outputOf(const std::vector<std::string> &Command) {
  auto Folder = expectedToOptional(Scratch::create());
  if (!Folder)
    return std::nullopt;
  auto Verdict = expectedToOptional((*Folder)->run(Command));
  if (!Verdict || !Verdict->Accepted)
    return std::nullopt;
  return StringRef(Verdict->Log).trim().str();
}

void jitspec::showCommand(const std::vector<std::string> &Command) {
  std::string Text = "#$";
  raw_string_ostream OS(Text);
  for (StringRef Word : Command)
    sys::printArg(OS << ' ', Word,
                  Word.empty() ||
                      Word.find_first_of("'()<>{}[]|&;*?") != StringRef::npos);
  errs() << Text << '\n';
}
