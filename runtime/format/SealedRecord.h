// An envelope whose head is a record as JSON, and whose body is the one member
// that is too large for that.

#ifndef JITSPEC_FORMAT_SEALEDRECORD_H
#define JITSPEC_FORMAT_SEALEDRECORD_H

#include "Json.h"
#include "Sealed.h"

namespace jitspec {

template <class Record, class Bytes>
std::string sealRecord(const SealedFormat &Format, const Record &Value,
                       Bytes Record::*Body) {
  return seal(Format, toJsonText(Value), Value.*Body);
}

template <class Record, class Bytes>
llvm::Expected<Record> unsealRecord(const SealedFormat &Format,
                                    llvm::StringRef From, Bytes Record::*Body) {
  llvm::Expected<Sealed> Envelope = unseal(Format, From);
  if (!Envelope)
    return Envelope.takeError();
  llvm::Expected<Record> Value = fromJsonText<Record>(Envelope->Head);
  if (Value)
    (*Value).*Body = Envelope->Body;
  return Value;
}

} // namespace jitspec

#endif
