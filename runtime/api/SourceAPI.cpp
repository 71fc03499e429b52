// The C API for a user's own PTX, CUDA source and cubins.

#include "ApiSupport.h"
#include "Catalog.h"
#include "Cubin.h"
#include "Roots.h"

using namespace llvm;
using namespace jitspec;

static Expected<SourceRequest> toRequest(const jitspec_source &Source) {
  Expected<Arch> GPU = parseArchArgument(Source.arch);
  if (!GPU)
    return GPU.takeError();
  bool Complete = (Source.options || !Source.option_count) &&
                  (Source.headers || !Source.header_count) &&
                  (Source.expressions || !Source.expression_count);
  auto Text = [&](const char *Pointer) {
    Complete = Complete && Pointer;
    return std::string(Pointer ? Pointer : "");
  };
  bool IsPTX = Source.language == JITSPEC_LANGUAGE_PTX;
  if (!IsPTX && Source.language != JITSPEC_LANGUAGE_CUDA)
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT, "unknown language");
  SourceRequest Request{IsPTX ? Language::PTX : Language::CUDA,
                        Source.name && *Source.name ? Source.name : "(source)",
                        Text(Source.text), *GPU};
  for (size_t I = 0; Complete && I < Source.option_count; ++I)
    Request.Options.push_back(Text(Source.options[I]));
  for (size_t I = 0; Complete && I < Source.header_count; ++I)
    Request.Headers.push_back(
        {Text(Source.headers[I].name), {Text(Source.headers[I].text)}});
  for (size_t I = 0; Complete && I < Source.expression_count; ++I)
    Request.NameExpressions.push_back(Text(Source.expressions[I]));
  if (!Complete)
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    "the source has NULL where it needs a value");
  if (Error E = Request.check())
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT, toString(std::move(E)));
  return Request;
}

jitspec_status jitspec_source_key(const jitspec_source *Source,
                                  jitspec_key *Key) {
  if (!Source || !Key)
    return reportNull(__func__);
  Expected<SourceRequest> Request = toRequest(*Source);
  return Request ? give(Request->keyInputs().key(), Key)
                 : report(Request.takeError());
}

jitspec_status jitspec_compile(jitspec_cache *Tools,
                               const jitspec_source *Source, jitspec_key *Key,
                               jitspec_buffer *Cubin) {
  if (!Tools || !Source)
    return reportNull(__func__);
  Expected<SourceRequest> Request = toRequest(*Source);
  if (!Request)
    return report(Request.takeError());
  Origin From = Origin::Compiled;
  Expected<Entry> Made = Tools->compile(*Request, &From);
  if (!Made)
    return report(Made.takeError());
  services().Messages.info(nameOf(From) +
                           (From == Origin::Compiled ? " " : " hit ") +
                           Request->Name + " for " + Request->GPU.str());
  if (jitspec_status Status = give(Made->cubin(), Cubin))
    return Status;
  return give(Made->Summary.Key, Key);
}

static Expected<SourceRequest> requestForCubin(StringRef Cubin) {
  Expected<Arch> Target = cubinArch(Cubin);
  if (!Target)
    return Target.takeError();
  return SourceRequest{Language::Cubin, "(cubin)", Cubin.str(), *Target};
}

jitspec_status jitspec_cache_add(jitspec_cache *Tools,
                                 const jitspec_source *Source,
                                 const void *Bytes, size_t Size,
                                 jitspec_key *Key) {
  if (!Tools || !Bytes)
    return reportNull(__func__);
  StringRef Cubin(static_cast<const char *>(Bytes), Size);
  Expected<SourceRequest> Request =
      Source ? toRequest(*Source) : requestForCubin(Cubin);
  if (!Request)
    return report(Request.takeError());
  Expected<std::string> Added = Tools->add(*Request, Cubin);
  return Added ? give(*Added, Key) : report(Added.takeError());
}

jitspec_status jitspec_cache_symbol(jitspec_cache *Tools, const char *Key,
                                    const char *Expression,
                                    jitspec_buffer *Symbol) {
  if (!Tools || !Key || !Expression || !Symbol)
    return reportNull(__func__);
  Expected<Entry> Found = lookUpEntry(Tools->cache(), Key);
  if (!Found)
    return report(Found.takeError());
  for (const LoweredName &Name : Found->Details.Names)
    if (Name.Expression == Expression)
      return give(Name.Symbol, Symbol);
  return report(apiError(JITSPEC_ERROR_NOT_FOUND,
                         "entry " + Found->Summary.Key +
                             " has no name expression '" + Expression + "'"));
}
