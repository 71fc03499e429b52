// A cache entry is one compile's result, and says what it is. Its head is a
// short summary, which is all that a hit or a listing has to parse. Its body
// holds the details, the code, and the PTX and IR that led to the code.

#ifndef JITSPEC_CACHE_ENTRY_H
#define JITSPEC_CACHE_ENTRY_H

#include "Request.h"
#include "Versions.h"

namespace jitspec {

/// Of one entry, profile or saved kernel.
constexpr uint64_t MaxEntrySize = uint64_t(256) << 20;

/// 32 lower-case hex digits. Only such keys ever become part of a path.
bool isKey(llvm::StringRef Text);

/// What an entry was made from.
enum class Language : uint8_t { Bitcode, PTX, CUDA, Cubin };
llvm::ArrayRef<llvm::StringLiteral> enumNames(Language);

struct EntrySummary {
  std::string Key;
  Language From = Language::Bitcode;
  /// A kernel, another unit in parentheses, or the name given to a source.
  std::string Name;
  Arch GPU;
  std::string FactsText, Recipe;
  CodeKind Kind = CodeKind::Cubin;
  uint64_t CompileMicroseconds = 0;
  LaunchRule Rule;
  std::optional<Resources> Uses;
  /// The parts of the body, in order. encodeEntry() sets them.
  uint64_t DetailsSize = 0, CodeSize = 0, PTXSize = 0, IRSize = 0;

  CompiledCode withCode(llvm::StringRef Code) const {
    return {Kind, Code.str(), CompileMicroseconds, Rule, Uses};
  }
};

/// What the key of a user's own PTX, CUDA source or cubin is made of.
struct SourceKeyInputs {
  Language From = Language::PTX;
  std::string Hash; ///< Of the text, options, headers and name expressions.
  Arch GPU;
  std::vector<std::string> Options;

  std::string key() const;
};

/// What it takes to launch a kernel that was compiled from bitcode.
struct KernelInterface {
  KernelInfo Kernel;
  std::vector<VariableInfo> Variables; ///< As in Kernel.Variables.
};

/// A C++ name expression, and the symbol that NVRTC made of it.
struct LoweredName {
  std::string Expression, Symbol;
};

struct EntryDetails {
  /// The key is the hash of whichever of the two is present.
  std::optional<KeyInputs> Inputs;
  std::optional<SourceKeyInputs> Source;
  std::optional<KernelInterface> Interface;
  std::vector<LoweredName> Names;
  std::vector<std::string> Tools; ///< Names and versions; not in the key.
};

struct Entry {
  EntrySummary Summary;
  EntryDetails Details;
  std::string Code;
  std::string PTX; ///< Empty if the code itself is PTX.
  std::string IR;

  /// Each is empty if the entry has none.
  llvm::StringRef cubin() const {
    return Summary.Kind == CodeKind::Cubin ? llvm::StringRef(Code) : "";
  }
  llvm::StringRef ptx() const {
    return Summary.Kind == CodeKind::PTX ? Code : PTX;
  }
  CompiledCode compiledCode() const { return Summary.withCode(Code); }
};

/// The summary of what a request gives, before anything is compiled.
EntrySummary summarize(const BitcodeImage &Image, const KeyInputs &Inputs);

/// Leaves out the IR, and then the PTX, to stay within MaxEntrySize.
std::string encodeEntry(const Entry &E);

/// Each of these checks the whole of \p Bytes against its checksums.
llvm::Expected<Entry> decodeEntry(llvm::StringRef Bytes);
llvm::Expected<CompiledCode> decodeEntryCode(llvm::StringRef Bytes,
                                             llvm::StringRef Key);

/// Does not look at the body, so an entry of version 1 lacks its launch rule.
llvm::Expected<EntrySummary> decodeEntrySummary(llvm::StringRef Bytes);

struct StoredProfile {
  std::string Key, Text;
};
std::string encodeStoredProfile(const StoredProfile &Profile);
llvm::Expected<StoredProfile> decodeStoredProfile(llvm::StringRef Bytes);

template <class IO> void mapRecord(IO &Map, EntrySummary &S) {
  Map("key", S.Key);
  Map("from", S.From);
  Map("name", S.Name);
  Map("arch", S.GPU);
  Map("facts", S.FactsText);
  Map("recipe", S.Recipe);
  Map("kind", S.Kind);
  Map("compile_us", S.CompileMicroseconds);
  Map("launch", S.Rule);
  Map("resources", S.Uses);
  Map("details_size", S.DetailsSize);
  Map("code_size", S.CodeSize);
  Map("ptx_size", S.PTXSize);
  Map("ir_size", S.IRSize);
}

template <class IO> void mapRecord(IO &Map, SourceKeyInputs &S) {
  Map("from", S.From);
  Map("hash", S.Hash);
  Map("arch", S.GPU);
  Map("options", S.Options);
}

template <class IO> void mapRecord(IO &Map, KernelInterface &I) {
  Map("name", I.Kernel.Name);
  Map("kernel", I.Kernel);
  Map("variables", I.Variables);
}

template <class IO> void mapRecord(IO &Map, LoweredName &N) {
  Map("expression", N.Expression);
  Map("symbol", N.Symbol);
}

template <class IO> void mapRecord(IO &Map, EntryDetails &D) {
  Map("inputs", D.Inputs);
  Map("source", D.Source);
  Map("interface", D.Interface);
  Map("names", D.Names);
  Map("tools", D.Tools);
}

} // namespace jitspec

#endif
