// A command line in which nvcc's options and clang's may be mixed.

#ifndef JITSPEC_WRAPPER_NVCC_NVCCLINE_H
#define JITSPEC_WRAPPER_NVCC_NVCCLINE_H

#include "Values.h"
#include <optional>

namespace jitspec {

/// One of nvcc's options, one of clang's, or an input file.
struct Argument {
  const NvccOption *Option = nullptr;
  unsigned ClangId = 0;
  bool IsInput = false;
  Words Values, Typed;

  bool is(Opt Id) const { return Option && Option->Id == Id; }
};

class NvccLine {
public:
  /// Reads options files too. Without \p AsNvcc the line is clang's, and only
  /// the options that are shared with clang are nvcc's.
  static llvm::Expected<NvccLine> parse(const Words &Typed, bool AsNvcc);

  template <class... Ids> bool has(Ids... Id) const {
    return llvm::any_of(Args,
                        [&](const Argument &A) { return (A.is(Id) || ...); });
  }
  bool hasClang(std::initializer_list<unsigned> Ids) const;
  Words all(Opt Id) const;
  std::string last(Opt Id, llvm::StringRef Default = "") const;
  /// For an option that takes true or false.
  bool isOn(Opt Id, bool Default) const;

  bool isRelocatable() const;
  /// The value of --cuda-path, or nothing.
  std::string toolkitRoot() const;

  std::vector<Argument> Args;
  bool AsNvcc = false;
};

/// Reads \p Typed with clang's table alone.
std::vector<Argument> parseAsClang(const Words &Typed);

} // namespace jitspec

#endif
