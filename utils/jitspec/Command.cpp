#include "Command.h"
#include "Catalog.h"
#include "Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;

namespace jitspec {

Expected<Client> Session::client() const {
  Client Tools(Config, warn);
  if (Error E = checkFolders(Tools.cache()))
    return E;
  return Tools;
}

Expected<std::vector<Profile>> Session::profiles() const {
  Expected<Client> Tools = client();
  if (!Tools)
    return Tools.takeError();
  return profilesIn(Tools->cache(), warn);
}

void Session::printJson(const json::Value &Value) const {
  json::OStream(Out, /*IndentSize=*/2).value(Value);
  Out << '\n';
}

Command::Command(StringRef Name, StringRef Description, Handler Run)
    : SubCommand(Name, Description), Run(Run) {
  all().insert(
      partition_point(all(),
                      [&](const Command *C) { return C->getName() < Name; }),
      this);
}

std::vector<Command *> &Command::all() {
  static std::vector<Command *> Commands;
  return Commands;
}

Error usageError(const Twine &Message) {
  return createStringError(std::make_error_code(std::errc::invalid_argument),
                           Message);
}

void warn(const std::string &Text) {
  static std::mutex Mutex;
  static StringSet<> Shown;
  std::lock_guard Lock(Mutex);
  if (Shown.insert(Text).second)
    WithColor::warning(errs(), "jitspec") << printableLines(Text) << '\n';
}

Error writeOutput(const Session &S, const std::string &Path, StringRef Bytes) {
  if (Path != "-")
    return writeOutputFile(Path, Bytes);
  S.Out << Bytes;
  return Error::success();
}

Error checkDistinct(StringRef Input, StringRef Output) {
  if (sys::fs::equivalent(Input, Output))
    return usageError("the output '" + Output + "' is the input");
  return Error::success();
}

} // namespace jitspec

bool cl::parser<jitspec::Arch>::parse(Option &Owner, StringRef, StringRef Text,
                                      jitspec::Arch &Result) {
  if (Error E = jitspec::Arch::parse(Text).moveInto(Result))
    return Owner.error(jitspec::printable(toString(std::move(E))));
  return false;
}

template class cl::opt<jitspec::Arch>;
