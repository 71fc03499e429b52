// The table of nvcc's options, whose rows are in Options.def.

#ifndef JITSPEC_WRAPPER_NVCC_OPTIONS_H
#define JITSPEC_WRAPPER_NVCC_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace jitspec {

enum class Opt : uint8_t {
#define NVCC_OPTION(Id, ...) Id,
#include "Options.def"
};

/// What follows an option, after "=" or as the next word.
enum class Takes : uint8_t {
  Nothing,
  Value,
  Number,
  Choice,
  Level, ///< Of optimization; clang's -O may stand alone.
  Kinds, ///< A list of choices; clang's -Werror may stand alone.
  List,
  Paths,
  Macros,
  Options, ///< A list for another program, with the quoting of a shell.
};

enum class Handling : uint8_t { Translate, Ignore, Refuse };

struct NvccOption {
  Opt Id;
  llvm::StringRef Long, Short;
  Takes Kind;
  llvm::StringRef Choices; ///< Separated by spaces.
  Handling Handled;
  llvm::StringRef ClangWords, Text;
};

llvm::ArrayRef<NvccOption> nvccOptions();
const NvccOption &nvccOption(Opt Id);

/// Whether `clang++ -fjit-specialize` takes the option too.
bool isSharedWithClang(Opt Id);

/// Prints the table in Markdown, which is also readable as it is.
void printOptionTable(llvm::raw_ostream &OS);

} // namespace jitspec

#endif
