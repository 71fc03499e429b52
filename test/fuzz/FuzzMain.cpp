// usage: jitspec-fuzz --target=NAME --seed-into=FOLDER [libFuzzer's options] FOLDER
//
// Checks that no input crashes a parser, and that what a parser accepts survives
// a round trip. Checksums would stop every mutation at the door, so each input
// is also tried as "magic, head, zero byte, body", and sealed here.

#include "FileIO.h"
#include "FuzzTarget.h"
#include "Sealed.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace jitspec;

constexpr size_t MagicSize = 8;
static std::optional<std::string> (*Rewrite)(StringRef);

static std::string toSealed(StringRef Open) {
  auto [Head, Body] = Open.substr(MagicSize).split('\0');
  return seal({"????????", 1, "input"}, Head, Body)
      .replace(0, MagicSize, Open.take_front(MagicSize));
}

static std::string toOpen(StringRef Bytes) {
  uint64_t HeadSize = support::endian::read64le(Bytes.begin() + 2 * MagicSize);
  return (Bytes.take_front(MagicSize).str() +=
          Bytes.substr(SealedHeaderSize, HeadSize)) +
         '\0' + Bytes.substr(SealedHeaderSize + HeadSize).str();
}

static void check(StringRef Bytes) {
  std::optional<std::string> Once = Rewrite(Bytes);
  if (Once && Rewrite(*Once) != Once) {
    errs() << "this does not survive a round trip: " << *Once << '\n';
    abort();
  }
}

static void writeSeeds(const FuzzTarget &Target, const std::string &Folder) {
  for (auto [Index, Seed] : enumerate(Target.Seeds)) {
    if (!Target.Rewrite(Seed)) {
      errs() << "seed " << Index << " is refused\n";
      exit(1);
    }
    std::string Path = Folder + "/seed" + std::to_string(Index);
    cantFail(writeWholeFile(Path, Seed));
    if (StringRef(Seed).starts_with("JSP"))
      cantFail(writeWholeFile(Path + "-open", toOpen(Seed)));
  }
}

extern "C" int LLVMFuzzerInitialize(int *Count, char ***Arguments) {
  auto Option = [&](StringRef Prefix) {
    for (StringRef Word : ArrayRef(*Arguments, *Count))
      if (Word.consume_front(Prefix))
        return Word;
    return StringRef();
  };
  std::vector<FuzzTarget> Targets = fuzzTargets();
  for (const FuzzTarget &Target : Targets) {
    if (Target.Name != Option("--target="))
      continue;
    Rewrite = Target.Rewrite;
    if (StringRef Folder = Option("--seed-into="); !Folder.empty())
      writeSeeds(Target, Folder.str());
    return 0;
  }
  for (const FuzzTarget &Target : Targets)
    outs() << Target.Name << '\n';
  exit(Option("--target=").empty() ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  check(Bytes);
  if (Bytes.starts_with("JSP"))
    check(toSealed(Bytes));
  return 0;
}
