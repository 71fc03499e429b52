#include "WrapperArgs.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::opt;
using namespace jitspec;

namespace {
constexpr unsigned WrapperOnly = 1 << 4; // The first flag that is not LLVM's.

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "WrapperOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info InfoTable[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "WrapperOptions.inc"
#undef OPTION
};

struct WrapperOptTable : GenericOptTable {
  WrapperOptTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, InfoTable) {}
};
} // namespace

static const OptTable &optionTable() {
  static const WrapperOptTable Table;
  return Table;
}

Expected<WrapperArgs> WrapperArgs::parse(ArrayRef<const char *> Words,
                                         StringSaver &Saver) {
  SmallVector<const char *> Expanded(Words);
  cl::ExpansionContext Context(Saver.getAllocator(),
                               cl::TokenizeGNUCommandLine);
  if (Error E = Context.expandResponseFiles(Expanded))
    return E;

  WrapperArgs Args;
  unsigned MissingIndex = 0, MissingCount = 0;
  Args.List = optionTable().ParseArgs(Expanded, MissingIndex, MissingCount);
  if (MissingCount)
    return makeError(Twine("'") + Expanded[MissingIndex] + "' needs a value");

  // An argument's words reach up to where the next one starts.
  std::vector<const Arg *> All(Args.List.begin(), Args.List.end());
  for (size_t I = 0; I < All.size(); ++I) {
    const Option &O = All[I]->getOption();
    size_t End = I + 1 < All.size() ? All[I + 1]->getIndex() : Expanded.size();
    if (O.matches(OPT_linker_arg))
      Args.ForLinker.push_back({All[I], {All[I]->getValue()}});
    else if (!O.hasFlag(WrapperOnly))
      Args.ForLinker.push_back(
          {All[I],
           {Expanded.begin() + All[I]->getIndex(), Expanded.begin() + End}});
  }

  for (const Arg *A : Args.List.filtered(OPT_cudart, OPT_device_link))
    if (StringRef Valid = InfoTable[A->getOption().getID() - 1].Values;
        !is_contained(split(Valid, ','), A->getValue()))
      return makeError("'" + A->getAsString(Args.List) +
                       "': the value must be one of " + Valid);

  for (const Arg *A : Args.List.filtered(OPT_include_ptx, OPT_no_include_ptx))
    if (Error E = Args.Ptx.add(A->getValue(),
                               A->getOption().matches(OPT_include_ptx)))
      return E;
  return Args;
}

void jitspec::printWrapperHelp(raw_ostream &OS) {
  optionTable().printHelp(
      OS, "jitspec-linker-wrapper [options] <host linker's arguments>",
      "Links CUDA device code into SASS, PTX and bitcode, then runs the host\n"
      "linker with jitspec's runtime added.");
}
