// A cache key that misses one flag of one instruction gives wrong code, and
// LLVM's structural hashes leave much out. The printed module is complete by
// construction, but refers to types, attributes, metadata and globals by names
// and numbers that shift when another kernel is edited. So the text is cut into
// entities, each is hashed without those references, and a kernel's hash covers
// the graph that it reaches, numbered in the order of discovery.

#include "ContentHasher.h"
#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitspec {

/// The entity for the lines that bear on all code: the target, module flags.
static constexpr StringLiteral Preamble = "";

/// The name at the start of \p Text, with its sigil.
static StringRef takeName(StringRef Text) {
  if (Text.substr(1).starts_with("\""))
    return Text.take_front(Text.find('"', 2) + 1);
  return Text.take_front(Text.find_if_not(
      [](char C) {
        return isAlnum(C) || C == '_' || C == '.' || C == '$' || C == '-';
      },
      1));
}

unsigned ContentHasher::entityNamed(StringRef Name) {
  auto [Entry, New] = Index.try_emplace(Name, Entities.size());
  if (New)
    Entities.emplace_back();
  return Entry->second;
}

void ContentHasher::define(StringRef Name, StringRef Text) {
  std::string Kept;
  std::vector<unsigned> References;
  for (size_t At = 0; At < Text.size();) {
    char C = Text[At];
    size_t Length = 1;
    if (C == '"') {
      Length = Text.slice(At + 1, Text.find('"', At + 1)).size() + 2;
    } else if (C == ';') {
      At = Text.find('\n', At);
      continue;
    } else if (C == '!' && Text.substr(At).starts_with("!srcloc !")) {
      // An offset into the source, for diagnostics only.
      At += 8 + takeName(Text.substr(At + 8)).size();
      continue;
    } else if (C == '@' || C == '%' || C == '#' || C == '!' || C == '$') {
      StringRef Word = takeName(Text.substr(At));
      Length = Word.size();
      // A '%' that names no type is local to a function.
      bool Numbered = Length > 1 && isDigit(Word[1]);
      if (C == '%' ? !Numbered && Index.contains(Word)
                   : C == '@' || C == '$' || Numbered) {
        References.push_back(entityNamed(Word));
        Kept += {C, '?'};
        At += Length;
        continue;
      }
    }
    Kept += Text.substr(At, Length);
    At += Length;
  }
  // A declaration is nothing but its name.
  if (Text.starts_with("declare") || Text.contains(" = extern"))
    Kept += Name;
  XXH128_hash_t Digest = xxh3_128bits(arrayRefFromStringRef(Kept));
  unsigned Self = entityNamed(Name);
  Entities[Self] = {{Digest.low64, Digest.high64}, std::move(References)};
}

ContentHasher::ContentHasher(const Module &M) {
  std::string Printed;
  raw_string_ostream(Printed) << M;

  SmallVector<std::pair<StringRef, StringRef>, 0> Definitions;
  std::string Common;
  for (StringRef Rest = Printed; !Rest.empty();) {
    size_t End =
        Rest.starts_with("define") ? Rest.find("\n}\n") + 2 : Rest.find('\n');
    StringRef Text = Rest.take_front(End);
    Rest = Rest.substr(Text.size() + 1);
    if (Text.starts_with("define") || Text.starts_with("declare"))
      Definitions.emplace_back(takeName(Text.substr(Text.find(" @") + 1)),
                               Text);
    else if (Text.starts_with("target") || Text.starts_with("module asm") ||
             Text.starts_with("!llvm.module.flags") ||
             Text.starts_with("!llvm.errno.tbaa"))
      (Common += Text) += '\n';
    else if (Text.consume_front("attributes ") ||
             Text.find_first_of("@%!$") == 0)
      Definitions.emplace_back(takeName(Text), Text);
  }
  for (auto [Name, Text] : Definitions)
    entityNamed(Name);
  define(Preamble, Common);
  for (auto [Name, Text] : Definitions)
    define(Name, Text);
}

std::string ContentHasher::hash(ArrayRef<GlobalValue *> Roots,
                                StringRef Salt) const {
  std::vector<unsigned> Order;
  DenseMap<unsigned, unsigned> Numbers;
  std::vector<uint64_t> Words;
  auto Refer = [&](unsigned Target) {
    auto [Entry, New] = Numbers.try_emplace(Target, Order.size());
    if (New)
      Order.push_back(Target);
    Words.push_back(Entry->second);
  };
  Refer(Index.at(Preamble));
  for (GlobalValue *Root : Roots) {
    std::string Name;
    raw_string_ostream OS(Name);
    Root->printAsOperand(OS, /*PrintType=*/false);
    Refer(Index.at(Name));
  }
  for (size_t I = 0; I < Order.size(); ++I) {
    const Entity &E = Entities[Order[I]];
    append_range(Words, E.Digest);
    for_each(E.References, Refer);
  }
  std::string Bytes(reinterpret_cast<const char *>(Words.data()),
                    Words.size() * sizeof(uint64_t));
  return contentHash(Bytes += Salt);
}

} // namespace jitspec
