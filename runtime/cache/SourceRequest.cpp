#include "SourceRequest.h"
#include "Cubin.h"
#include "Errors.h"
#include "SealedRecord.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

static bool isOption(StringRef Option, ArrayRef<StringRef> Names) {
  return is_contained(Names, Option.trim().take_until(
                                 [](char C) { return C == '=' || C == ' '; }));
}

static Error checkOption(StringRef Option) {
  if (!json::isUTF8(Option))
    return makeError("an option is not UTF-8");
  if (Option.trim().starts_with("-I") ||
      isOption(Option, {"--include-path", "--use-pch", "-use-pch", "--pch",
                        "-pch", "--options-file", "-optf"}) ||
      (isOption(Option, {"--pre-include", "-include"}) &&
       (Option.contains("=/") || Option.contains(" /"))))
    return makeError("the option '" + Option +
                     "' reads files that the cache cannot watch; pass the "
                     "headers themselves (the toolkit's are always found)");
  if (isOption(Option, {"-arch", "--gpu-architecture", "--gpu-name"}))
    return makeError("the option '" + Option +
                     "' is not needed: the arch is given by itself");
  return Error::success();
}

static Error checkIncludes(StringRef Text, ArrayRef<SourceHeader> Headers) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    if (!Line.consume_front("#") ||
        !(Line = Line.ltrim()).consume_front("include"))
      continue;
    StringRef Path = Line.ltrim().substr(1).take_until(
        [](char C) { return C == '"' || C == '>'; });
    if (Path.starts_with("/") &&
        none_of(Headers, [&](const SourceHeader &H) { return H.Name == Path; }))
      return makeError("the source includes '" + Path +
                       "', which the cache cannot watch; pass it as a header");
  }
  return Error::success();
}

Error SourceRequest::check() const {
  if (Text.empty())
    return makeError("the source is empty");
  if (Text.size() > MaxEntrySize)
    return makeError("the source is above the limit of " + Twine(MaxEntrySize) +
                     " bytes");
  if (From != Language::Cubin && StringRef(Text).contains('\0'))
    return makeError("the source is not text");
  for (const std::string &Option : Options)
    if (Error E = checkOption(Option))
      return E;
  if (From != Language::CUDA)
    return Headers.empty() && NameExpressions.empty()
               ? Error::success()
               : makeError("only CUDA source has headers and name expressions");
  for (const SourceHeader &Header : Headers)
    if (Error E = checkIncludes(Header.Text.Bytes, Headers))
      return E;
  return checkIncludes(Text, Headers);
}

SourceKeyInputs SourceRequest::keyInputs() const {
  // Hashes of fixed length keep the parts from running into each other.
  std::string Parts = contentHash(Text);
  for (const SourceHeader &Header : Headers)
    Parts += "h" + contentHash(Header.Name) + contentHash(Header.Text.Bytes);
  for (const std::string &Expression : NameExpressions)
    Parts += "n" + contentHash(Expression);
  return {From, contentHash(Parts), GPU, Options};
}

Entry SourceRequest::emptyEntry() const {
  SourceKeyInputs Inputs = keyInputs();
  return {
      .Summary = {.Key = Inputs.key(), .From = From, .Name = Name, .GPU = GPU},
      .Details = {.Source = Inputs},
      .PTX = From == Language::PTX ? Text : ""};
}

std::string writeSourceRequest(const SourceRequest &Request) {
  return sealRecord(SourceRequestFormat, Request, &SourceRequest::Text);
}

Expected<SourceRequest> readSourceRequest(StringRef Bytes) {
  return unsealRecord(SourceRequestFormat, Bytes, &SourceRequest::Text);
}

Expected<Entry> adoptCubin(const SourceRequest &Request, StringRef Cubin) {
  Expected<Arch> Target = cubinArch(Cubin);
  if (!Target)
    return Target.takeError();
  if (Error E = Request.check())
    return E;
  if (!sassRunsOn(*Target, Request.GPU))
    return makeError("the cubin is for " + Target->str() + ", not for " +
                     Request.GPU.str());
  if (!Request.NameExpressions.empty())
    return makeError("a cubin does not say what its name expressions became");
  Entry Adopted = Request.emptyEntry();
  Adopted.Code = Cubin;
  return Adopted;
}

} // namespace jitspec
