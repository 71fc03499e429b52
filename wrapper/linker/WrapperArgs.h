// The linker wrapper's command line; the table is in WrapperOptions.td.

#ifndef JITSPEC_WRAPPER_WRAPPERARGS_H
#define JITSPEC_WRAPPER_WRAPPERARGS_H

#include "PtxChoice.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/StringSaver.h"

namespace jitspec {

// NOLINTNEXTLINE(performance-enum-size): opt::OptSpecifier takes an unsigned.
enum WrapperOption : unsigned {
  OPT_INVALID = 0, // NOLINT(readability-identifier-naming)
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "WrapperOptions.inc"
#undef OPTION
};

/// An argument for the host linker.
struct LinkerArg {
  const llvm::opt::Arg *Parsed;
  std::vector<std::string> Words; ///< As they were typed.
};

struct WrapperArgs {
  llvm::opt::InputArgList List;
  std::vector<LinkerArg> ForLinker;
  PtxChoice Ptx;

  /// Expands response files. \p Saver must outlive the result.
  static llvm::Expected<WrapperArgs> parse(llvm::ArrayRef<const char *> Words,
                                           llvm::StringSaver &Saver);

  llvm::StringRef output() const {
    return List.getLastArgValue(OPT_output, "a.out");
  }
  bool dryRun() const { return List.hasArg(OPT_dry_run); }
  bool verbose() const { return List.hasArg(OPT_dry_run, OPT_verbose); }
};

void printWrapperHelp(llvm::raw_ostream &OS);

} // namespace jitspec

#endif
