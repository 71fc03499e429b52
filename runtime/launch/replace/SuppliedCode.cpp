#include "SuppliedCode.h"
#include "Errors.h"
#include "HeaderStamp.h"
#include "Order.h"

using namespace llvm;

namespace jitspec {

static std::atomic<uint64_t> LastID;

SuppliedCode::SuppliedCode(Services &Support, Body Given)
    : ID(++LastID), Given(std::move(Given)), Support(Support) {}

static Expected<Body> compileBody(Services &Support, const BitcodeImage &Image,
                                  Arch GPU, Body Source) {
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
    Source.Stamp = headerStamp(*Checked);
    if (Source.Stamp.empty())
      return Checked;
  }
  return makeError("the headers that the body includes keep changing");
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
  Lock.lock();
  return Compiled.try_emplace(Key, std::move(*Checked)).first->second;
}

} // namespace jitspec
