// The jitspec command: finds the subcommand, runs it and reports its error.

#include "Command.h"
#include "Text.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace jitspec;

static int fail(const Twine &Message, ExitStatus Status) {
  WithColor::error(errs(), "jitspec") << printableLines(Message.str()) << '\n';
  return Status;
}

static int finish(StringRef Output, ExitStatus Status) {
  (outs() << Output).flush();
  std::error_code Code = outs().error();
  outs().clear_error();
  return Code ? fail("cannot write the output: " + Code.message(), No) : Status;
}

/// Lists the commands that start with \p Group, which is "" or "cache ".
static std::string usage(StringRef Group) {
  std::string Text =
      ("USAGE: jitspec " + Group + "COMMAND [options]\n\n").str();
  for (const Command *C : Command::all())
    if (StringRef Name = C->getName(); Name.consume_front(Group))
      Text += formatv("  {0,-14}{1}\n", Name, C->getDescription());
  Text += "\nEach command has --help. The exit status is 0 for done, 1 for "
          "failed or \"no\",\nand 2 for wrong usage.\n";
  if (Group.empty())
    Text += "`jitspec settings` lists the environment variables.\n";
  return Text;
}

static Command *findCommand(const Twine &Name) {
  std::string Wanted = Name.str();
  auto Found = find_if(
      Command::all(), [&](const Command *C) { return C->getName() == Wanted; });
  return Found == Command::all().end() ? nullptr : *Found;
}

static int run(Command &Chosen, ArrayRef<char *> Arguments) {
  std::string Name = Chosen.getName().str();
  std::vector<const char *> Line = {"jitspec", Name.c_str()};
  append_range(Line, Arguments);
  cl::HideUnrelatedOptions(cl::getGeneralCategory(), Chosen);
  std::string Complaints;
  raw_string_ostream Stream(Complaints);
  if (!cl::ParseCommandLineOptions(static_cast<int>(Line.size()), Line.data(),
                                   "", &Stream)) {
    // A bad value has been reported already. The rest would point to the help
    // of the whole program, and the first complaint is the one that counts.
    StringRef First = StringRef(Complaints).split('\n').first;
    if (First.consume_front("jitspec: "))
      fail(First.split("  Try:").first.rtrim(".!") + "; see `jitspec " + Name +
               " --help`",
           WrongUsage);
    return WrongUsage;
  }

  std::string Output;
  raw_string_ostream Out(Output);
  Session S{Settings::fromEnvironment(warn), Out};
  Expected<ExitStatus> Status = Chosen.Run(S);
  if (Status)
    return finish(Output, *Status);
  ExitStatus Failure = No;
  handleAllErrors(Status.takeError(), [&](const ErrorInfoBase &E) {
    if (E.convertToErrorCode() == std::errc::invalid_argument)
      Failure = WrongUsage;
    fail(E.message(), Failure);
  });
  return Failure;
}

int main(int Count, char **Values) {
  signal(SIGXFSZ, SIG_IGN);
  ArrayRef<char *> Words = ArrayRef(Values, Count).drop_front();
  auto Word = [&](size_t I) {
    return StringRef(I < Words.size() ? Words[I] : "");
  };
  if (Word(0) == "--version")
    return finish(("jitspec " JITSPEC_VERSION " (LLVM " LLVM_VERSION_STRING
                   ", build " +
                   buildID() + ")\n")
                      .str(),
                  Done);
  if (Command *Chosen = findCommand(Word(0) + " " + Word(1)))
    return run(*Chosen, Words.drop_front(2));
  if (Command *Chosen = findCommand(Word(0)))
    return run(*Chosen, Words.drop_front());

  std::string Group = (Word(0) + " ").str();
  if (none_of(Command::all(), [&](const Command *C) {
        return C->getName().starts_with(Group);
      }))
    Group.clear();
  StringRef Unknown = Word(Group.empty() ? 0 : 1);
  if (is_contained({"--help", "-help", "-h", "help"}, Unknown))
    return finish(usage(Group), Done);
  if (!Unknown.empty())
    return fail("unknown command '" + Group + Unknown + "'; see `jitspec " +
                    Group + "--help`",
                WrongUsage);
  errs() << usage(Group);
  return WrongUsage;
}
