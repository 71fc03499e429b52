// A subcommand of jitspec is one file that defines a Command and its options:
//
//   static Expected<ExitStatus> run(Session &S);
//   static Command Self("name", "What it does", run);
//   static cl::opt<bool> Flag("flag", cl::desc("..."), cl::sub(Self));
//
// The name may have two words, as in "cache list". A command prints to
// Session::Out, which reaches the user only if it returns no error.

#ifndef JITSPEC_UTILS_COMMAND_H
#define JITSPEC_UTILS_COMMAND_H

#include "Client.h"
#include "Errors.h"
#include "ProfileReader.h"
#include "llvm/Support/CommandLine.h"

namespace jitspec {

enum ExitStatus : uint8_t { Done = 0, No = 1, WrongUsage = 2 };

struct Session {
  Settings Config;
  llvm::raw_ostream &Out;

  /// The cache and the workers. Fails if a cache folder cannot be trusted.
  llvm::Expected<Client> client() const;
  /// Leaves out, with a warning, those that cannot be read.
  llvm::Expected<std::vector<Profile>> profiles() const;
  void printJson(const llvm::json::Value &Value) const;
};

class Command : public llvm::cl::SubCommand {
public:
  using Handler = llvm::Expected<ExitStatus> (*)(Session &);
  Command(llvm::StringRef Name, llvm::StringRef Description, Handler Run);

  /// In the order of their names.
  static std::vector<Command *> &all();

  const Handler Run;
};

/// An error that ends jitspec with WrongUsage.
llvm::Error usageError(const llvm::Twine &Message);

/// Prints each text once. Safe to call from any thread.
void warn(const std::string &Text);

/// Writes a whole file or none of it; "-" is Session::Out.
llvm::Error writeOutput(const Session &S, const std::string &Path,
                        llvm::StringRef Bytes);

/// Fails if writing \p Output would destroy \p Input.
llvm::Error checkDistinct(llvm::StringRef Input, llvm::StringRef Output);

} // namespace jitspec

/// Lets an option take what Arch::parse does.
template <>
class llvm::cl::parser<jitspec::Arch> : public basic_parser<jitspec::Arch> {
public:
  using basic_parser::basic_parser;
  static bool parse(Option &Owner, StringRef, StringRef Text,
                    jitspec::Arch &Result);
  StringRef getValueName() const override { return "arch"; }
  void printOptionDiff(const Option &, const jitspec::Arch &, const OptVal &,
                       size_t) const {}
};

extern template class llvm::cl::opt<jitspec::Arch>;

#endif
