#include "Entry.h"
#include "Cubin.h"
#include "Errors.h"

using namespace llvm;

namespace jitspec {

bool isKey(StringRef Text) {
  return Text.size() == 32 && all_of(Text, [](char C) {
           return (C >= '0' && C <= '9') || (C >= 'a' && C <= 'f');
         });
}

ArrayRef<StringLiteral> enumNames(Language) {
  static constexpr StringLiteral Names[] = {"bitcode", "ptx", "cuda", "cubin"};
  return Names;
}

std::string SourceKeyInputs::key() const {
  return contentHash(toJsonText(*this));
}

EntrySummary summarize(const BitcodeImage &Image, const KeyInputs &Inputs) {
  const CompileRequest &Request = Inputs.Request;
  EntrySummary Summary{.Key = Inputs.key(),
                       .Name = Request.Kernel,
                       .GPU = Request.GPU,
                       .Recipe = Request.Recipe ? Request.Recipe->str() : ""};
  if (Request.What != Unit::Kernel) {
    Summary.Name = ("(" + nameOf(Request.What) + ")").str();
  } else if (!Request.Assumed.empty()) {
    std::optional<KernelInfo> Kernel =
        expectedToOptional(Image.kernel(Request.Kernel));
    Summary.FactsText = describe(Request.Assumed, Kernel ? &*Kernel : nullptr);
  }
  auto Add = [&](const std::string &Word) {
    Summary.FactsText += (Summary.FactsText.empty() ? "" : " ") + Word;
  };
  for (const Body &Replacement : Request.Bodies)
    if (!Replacement.Replaces.empty())
      Add("replaced=" + Replacement.Replaces);
  for (const Callee &Target : Request.Callees)
    Add("callee=arg" + fieldName(Target.Param, Target.Offset));
  return Summary;
}

std::string encodeEntry(const Entry &E) {
  std::string Body = toJsonText(E.Details);
  EntrySummary Summary = E.Summary;
  Summary.DetailsSize = Body.size();
  Summary.CodeSize = E.Code.size();
  Body += E.Code;
  auto AppendIfRoom = [&](const std::string &Text) -> uint64_t {
    if (Body.size() + Text.size() > MaxEntrySize / 2)
      return 0;
    Body += Text;
    return Text.size();
  };
  Summary.PTXSize = AppendIfRoom(E.PTX);
  Summary.IRSize = AppendIfRoom(E.IR);
  return seal(EntryFormat, toJsonText(Summary), Body);
}

static Error damaged(const Twine &Why) {
  return makeError("damaged cache entry: " + Why);
}

static Expected<EntrySummary> parseSummary(StringRef Head) {
  Expected<EntrySummary> Summary = fromJsonText<EntrySummary>(Head);
  if (!Summary)
    return damaged(toString(Summary.takeError()));
  if (!isKey(Summary->Key))
    return damaged("it has no valid key");
  return Summary;
}

namespace {
struct EntryParts {
  EntrySummary Summary;
  StringRef Details, Code, PTX, IR;
};
} // namespace

static Expected<EntryDetails> parseDetails(StringRef Text) {
  Expected<EntryDetails> Details = fromJsonText<EntryDetails>(Text);
  return Details ? std::move(Details) : damaged(toString(Details.takeError()));
}

static Error addVersion1Rule(EntryParts &Parts) {
  Expected<EntryDetails> Details = parseDetails(Parts.Details);
  if (Details && Details->Inputs)
    Parts.Summary.Rule = LaunchRule::ofVersion1(
        Details->Inputs->Request.Recipe, Details->Inputs->Request.Assumed);
  return Details.takeError();
}

static Expected<EntryParts> split(StringRef Bytes) {
  Expected<Sealed> Envelope = unseal(EntryFormat, Bytes);
  if (!Envelope)
    return Envelope.takeError();
  Expected<EntrySummary> Summary = parseSummary(Envelope->Head);
  if (!Summary)
    return Summary.takeError();

  StringRef Rest = Envelope->Body;
  bool Fits = Envelope->size() == Bytes.size();
  auto Take = [&](uint64_t Size) {
    StringRef Part = Rest.take_front(Size);
    Fits = Fits && Part.size() == Size;
    Rest = Rest.substr(Size);
    return Part;
  };
  EntryParts Parts{std::move(*Summary)};
  Parts.Details = Take(Parts.Summary.DetailsSize);
  Parts.Code = Take(Parts.Summary.CodeSize);
  Parts.PTX = Take(Parts.Summary.PTXSize);
  Parts.IR = Take(Parts.Summary.IRSize);
  // A later version may put more parts after these.
  if (!Fits || Parts.Code.empty())
    return damaged("its parts do not match its size");
  // The driver takes no size, so it would read past the end.
  if (hasCubinHeader(Parts.Code))
    if (Error E = cubinArch(Parts.Code).takeError())
      return damaged(toString(std::move(E)));
  if (Envelope->Version == 1)
    if (Error E = addVersion1Rule(Parts))
      return E;
  return Parts;
}

Expected<Entry> decodeEntry(StringRef Bytes) {
  Expected<EntryParts> Parts = split(Bytes);
  if (!Parts)
    return Parts.takeError();
  Expected<EntryDetails> Details = parseDetails(Parts->Details);
  if (!Details)
    return Details.takeError();
  return Entry{std::move(Parts->Summary), std::move(*Details),
               Parts->Code.str(), Parts->PTX.str(), Parts->IR.str()};
}

Expected<CompiledCode> decodeEntryCode(StringRef Bytes, StringRef Key) {
  Expected<EntryParts> Parts = split(Bytes);
  if (!Parts)
    return Parts.takeError();
  if (Parts->Summary.Key != Key)
    return damaged("it holds the key " + Parts->Summary.Key);
  return Parts->Summary.withCode(Parts->Code);
}

Expected<EntrySummary> decodeEntrySummary(StringRef Bytes) {
  Expected<Sealed> Envelope = unsealHead(EntryFormat, Bytes);
  if (!Envelope)
    return Envelope.takeError();
  return parseSummary(Envelope->Head);
}

std::string encodeStoredProfile(const StoredProfile &Profile) {
  return seal(StoredProfileFormat, Profile.Key, Profile.Text);
}

Expected<StoredProfile> decodeStoredProfile(StringRef Bytes) {
  Expected<Sealed> Envelope = unseal(StoredProfileFormat, Bytes);
  if (!Envelope)
    return Envelope.takeError();
  if (Envelope->size() != Bytes.size() || !isKey(Envelope->Head))
    return makeError("damaged stored profile");
  return StoredProfile{Envelope->Head.str(), Envelope->Body.str()};
}

} // namespace jitspec
