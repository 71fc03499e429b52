#include "ApiSupport.h"
#include "Errors.h"

using namespace llvm;
using namespace jitspec;

static thread_local std::string LastError;

/// Each status stands for an errno value, so that errors of the libraries,
/// which know nothing of this API, get the right one.
static constexpr std::pair<jitspec_status, std::errc> Codes[] = {
    {JITSPEC_ERROR_INVALID_ARGUMENT, std::errc::invalid_argument},
    {JITSPEC_ERROR_NOT_FOUND, std::errc::no_such_file_or_directory},
    {JITSPEC_ERROR_WRONG_ARCH, std::errc::executable_format_error},
    {JITSPEC_ERROR_WRONG_FACTS, std::errc::argument_out_of_domain},
    {JITSPEC_ERROR_UNSUPPORTED, std::errc::function_not_supported}};

Error jitspec::apiError(jitspec_status Status, const Twine &Message) {
  for (auto [Known, Code] : Codes)
    if (Known == Status)
      return createStringError(std::make_error_code(Code), Message);
  return makeError(Message);
}

jitspec_status jitspec::report(Error E) {
  jitspec_status Status = JITSPEC_SUCCESS;
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Failure) {
    LastError = Failure.message();
    Status = JITSPEC_ERROR_FAILED;
    for (auto [Known, Code] : Codes)
      if (Failure.convertToErrorCode() == Code)
        Status = Known;
  });
  return Status;
}

jitspec_status jitspec::reportNull(StringRef Function) {
  return report(apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                         Function + " was given NULL where it needs a value"));
}

Expected<Arch> jitspec::parseArchArgument(const char *Text) {
  Expected<Arch> Parsed = Arch::parse(Text ? Text : "");
  if (!Parsed)
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    toString(Parsed.takeError()));
  return Parsed;
}

jitspec_status jitspec::give(StringRef Bytes, jitspec_buffer *To) {
  if (!To)
    return JITSPEC_SUCCESS;
  auto *Data = static_cast<char *>(std::malloc(Bytes.size() + 1));
  if (!Data)
    return report(makeError("out of memory"));
  *copy(Bytes, Data) = '\0';
  *To = {Data, Bytes.size()};
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec::give(StringRef Key, jitspec_key *To) {
  if (To)
    *copy(Key.take_front(sizeof(To->text) - 1), To->text) = '\0';
  return JITSPEC_SUCCESS;
}

const char *jitspec_last_error() { return LastError.c_str(); }

void jitspec_buffer_free(jitspec_buffer *Buffer) {
  if (Buffer)
    std::free(std::exchange(*Buffer, {}).data);
}
