// The C API that supplies device code at run time.

#include "ApiSupport.h"
#include "PendingBody.h"
#include "Roots.h"
#include "jitspec/replace.h"
#include "llvm/Support/FileSystem.h"
#include <future>
#include <thread>

using namespace llvm;
using namespace jitspec;

struct jitspec_replacement {
  PendingBody Pending;
  std::shared_future<std::string> Problem; ///< Empty on success.
};

/// The worker may run elsewhere and later, so paths are made absolute.
static std::string absolute(StringRef Path) {
  SmallString<256> Result(Path);
  return sys::fs::make_absolute(Result) ? Path.str() : std::string(Result);
}

static Expected<Body> toBody(const jitspec_body *From) {
  if (!From || !From->code || !From->size ||
      (From->option_count && !From->options) ||
      static_cast<unsigned>(From->kind) > JITSPEC_BODY_CUBIN)
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    "the body is null, empty or of no known kind");
  static constexpr BodyKind Kinds[] = {BodyKind::Source, BodyKind::Bitcode,
                                       BodyKind::PTX, BodyKind::Cubin};
  Body Result{"",
              Kinds[From->kind],
              {{static_cast<const char *>(From->code), From->size}},
              From->entry ? From->entry : ""};
  bool IsPath = false;
  for (const char *Text : ArrayRef(From->options, From->option_count)) {
    StringRef Option = Text ? Text : "";
    if (std::exchange(IsPath, Option == "-I" || Option == "-include"))
      Result.Options.push_back(absolute(Option));
    else if (!IsPath && Option.consume_front("-I"))
      Result.Options.push_back("-I" + absolute(Option));
    else
      Result.Options.push_back(Option.str());
  }
  return Result;
}

static Expected<PendingBody> pendingFunction(const char *Name,
                                             const jitspec_body *From) {
  Expected<Body> Given = toBody(From);
  return Given ? PendingBody::forFunction(Name, std::move(*Given))
               : Given.takeError();
}

jitspec_status jitspec_replace(const char *Name, const jitspec_body *From) {
  if (!Name)
    return reportNull(__func__);
  Expected<PendingBody> Pending = pendingFunction(Name, From);
  if (Error E = Pending ? Pending->check() : Pending.takeError())
    return report(std::move(E));
  roots().Supplied.set(*Pending->Function, Pending->Code);
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec_restore(const char *Name) {
  if (!Name)
    return reportNull(__func__);
  Expected<FunctionID> Function = findReplaceable(Name);
  if (Function)
    roots().Supplied.set(*Function, nullptr);
  return report(Function.takeError());
}

jitspec_status jitspec_replacement_start(const char *Name,
                                         const jitspec_body *From,
                                         jitspec_replacement **Result) {
  if (!Name || !Result)
    return reportNull(__func__);
  Expected<PendingBody> Pending = pendingFunction(Name, From);
  if (!Pending)
    return report(Pending.takeError());
  std::packaged_task Compile([Copy = *Pending] {
    std::string Problem = toString(Copy.check());
    if (Problem.empty())
      Copy.compileKernels();
    return Problem;
  });
  *Result = new jitspec_replacement{std::move(*Pending), Compile.get_future()};
  std::thread(std::move(Compile)).detach();
  return JITSPEC_SUCCESS;
}

int jitspec_replacement_is_ready(const jitspec_replacement *R) {
  return R && R->Problem.wait_for(std::chrono::seconds(0)) ==
                  std::future_status::ready;
}

jitspec_status jitspec_replacement_wait(const jitspec_replacement *R) {
  if (!R)
    return reportNull(__func__);
  const std::string &Problem = R->Problem.get();
  return Problem.empty() ? JITSPEC_SUCCESS
                         : report(apiError(JITSPEC_ERROR_FAILED, Problem));
}

jitspec_status jitspec_replacement_apply(const jitspec_replacement *R) {
  jitspec_status Status = jitspec_replacement_wait(R);
  if (Status == JITSPEC_SUCCESS)
    roots().Supplied.set(*R->Pending.Function, R->Pending.Code);
  return Status;
}

void jitspec_replacement_free(jitspec_replacement *R) { delete R; }

jitspec_status jitspec_function_create(const jitspec_body *From,
                                       jitspec_function *Result) {
  if (!Result)
    return reportNull(__func__);
  Expected<Body> Given = toBody(From);
  Expected<PendingBody> Pending =
      Given ? PendingBody::forPointer(std::move(*Given)) : Given.takeError();
  if (Error E = Pending ? Pending->check() : Pending.takeError())
    return report(std::move(E));
  *Result = reinterpret_cast<jitspec_function>(
      roots().Supplied.addPointer(Pending->Code));
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec_function_release(jitspec_function Function) {
  if (!Function ||
      roots().Supplied.removePointer(reinterpret_cast<uint64_t>(Function)))
    return JITSPEC_SUCCESS;
  return report(apiError(
      JITSPEC_ERROR_NOT_FOUND,
      "not a function from jitspec_function_create, or released already"));
}
