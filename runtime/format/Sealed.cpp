#include "Sealed.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitspec {
namespace {

struct Header {
  char Magic[8];
  support::ulittle32_t Version, Reserved;
  support::ulittle64_t HeadSize, BodySize, HeadChecksum, BodyChecksum;
};
static_assert(sizeof(Header) == SealedHeaderSize);

uint64_t checksum(StringRef Bytes) {
  return xxh3_64bits(arrayRefFromStringRef(Bytes));
}

Error damaged(const SealedFormat &Format, StringRef How) {
  return makeError("damaged " + Format.Name + ": " + How);
}

} // namespace

std::string seal(const SealedFormat &Format, StringRef Head, StringRef Body) {
  Header H{};
  std::memcpy(H.Magic, Format.Magic.data(), sizeof H.Magic);
  H.Version = Format.Version;
  H.HeadSize = Head.size();
  H.BodySize = Body.size();
  H.HeadChecksum = checksum(Head);
  H.BodyChecksum = checksum(Body);
  std::string Bytes;
  Bytes.reserve(sizeof H + Head.size() + Body.size());
  Bytes.append(reinterpret_cast<const char *>(&H), sizeof H);
  Bytes += Head;
  Bytes += Body;
  return Bytes;
}

Expected<Sealed> unsealHead(const SealedFormat &Format, StringRef Bytes) {
  if (!Bytes.starts_with(Format.Magic))
    return makeError("not a " + Format.Name);
  Header H;
  if (Bytes.size() < sizeof H)
    return damaged(Format, "truncated");
  std::memcpy(&H, Bytes.data(), sizeof H);
  if (H.Version == 0 || H.Reserved != 0)
    return damaged(Format, "bad header");
  if (H.Version > Format.Version)
    return makeError(Format.Name + " has version " + Twine(H.Version.value()) +
                     ", which needs a newer jitspec");
  Bytes = Bytes.drop_front(sizeof H);
  if (H.HeadSize > Bytes.size() || H.BodySize > Bytes.size() - H.HeadSize)
    return damaged(Format, "truncated");
  Sealed Result{H.Version, Bytes.take_front(H.HeadSize),
                Bytes.substr(H.HeadSize, H.BodySize), H.BodyChecksum};
  if (checksum(Result.Head) != H.HeadChecksum)
    return damaged(Format, "wrong checksum");
  return Result;
}

Error Sealed::verifyBody(const SealedFormat &Format) const {
  if (checksum(Body) != BodyChecksum)
    return damaged(Format, "wrong checksum");
  return Error::success();
}

Expected<Sealed> unseal(const SealedFormat &Format, StringRef Bytes) {
  Expected<Sealed> Result = unsealHead(Format, Bytes);
  if (Result)
    if (Error E = Result->verifyBody(Format))
      return E;
  return Result;
}

} // namespace jitspec
