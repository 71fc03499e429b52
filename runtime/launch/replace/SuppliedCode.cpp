#include "SuppliedCode.h"
#include "Errors.h"
#include "FindClang.h"
#include "HeaderStamp.h"
#include "Order.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

static std::atomic<uint64_t> LastID;

SuppliedCode::SuppliedCode(Services &Support, Body Given)
    : ID(++LastID), Given(std::move(Given)), Support(Support) {}

static Expected<Body> compileBody(Services &Support, const BitcodeImage &Image,
                                  Arch GPU, Body Source) {
  std::string FirstStamp = Source.Stamp;
  // Each stamp leads from one state of the headers to the next.
  for (int Tries = 0; Tries < 64; ++Tries) {
    CompileRequest Request{Unit::Body, "", GPU};
    Request.Bodies = {Source};
    std::shared_ptr<Order> Placed =
        Order::place(Support, Image, {Request}, Order::Hurry::Awaited);
    Order::Outcome &Result = Placed->wait().front();
    if (!Result.Code)
      return makeError(Result.Failure);
    Expected<Body> Checked = fromJsonText<Body>(Result.Code->Bytes);
    if (!Checked)
      return Checked;
    std::string Stamp = headerStamp(*Checked);
    if (Stamp.empty())
      return Checked;
    Source.Stamp = FirstStamp + Stamp;
  }
  return makeError("the headers that the body includes keep changing");
}

/// The cache may have NVRTC's result from a time or a machine without clang.
/// This asks again, under a key that names the compilers that are here now.
static std::optional<Body> compileWithClang(Services &Support,
                                            const BitcodeImage &Image, Arch GPU,
                                            Body Source) {
  std::string Clang =
      expectedToOptional(findClang(Support.Config.Clang)).value_or("");
  if (Clang.empty())
    return std::nullopt;
  Source.Stamp = contentHash(Clang + '\0' + findProgram("g++"));
  return expectedToOptional(
      compileBody(Support, Image, GPU, std::move(Source)));
}

static const char *whyNotInlined(BodyKind Given) {
  return Given == BodyKind::Source
             ? "a supplied body cannot be inlined, and may be several times "
               "slower, because NVRTC compiled it; inlining needs jitspec's "
               "clang, a CUDA toolkit and g++"
             : "a supplied body cannot be inlined, and may be several times "
               "slower, because it is PTX or a cubin; source and bitcode can";
}

Expected<Body> SuppliedCode::compiledFor(const BitcodeImage &Image, Arch GPU) {
  std::pair Key(Image.module().Hash, GPU);
  std::unique_lock Lock(Mutex);
  if (auto Found = Compiled.find(Key); Found != Compiled.end())
    return Found->second;
  Lock.unlock();
  Expected<Body> Checked = compileBody(Support, Image, GPU, Given);
  if (!Checked)
    return Checked;
  if (Given.Kind == BodyKind::Source && Checked->Kind != BodyKind::Bitcode)
    if (std::optional<Body> Better =
            compileWithClang(Support, Image, GPU, Given))
      *Checked = std::move(*Better);
  if (Checked->Kind != BodyKind::Bitcode)
    Support.Messages.warn(whyNotInlined(Given.Kind));
  Lock.lock();
  return Compiled.try_emplace(Key, std::move(*Checked)).first->second;
}

} // namespace jitspec
