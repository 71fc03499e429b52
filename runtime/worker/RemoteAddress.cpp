#include "RemoteAddress.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

static std::string percentDecode(StringRef Text) {
  std::string Result;
  for (size_t I = 0; I < Text.size(); ++I) {
    uint8_t Byte = Text[I];
    if (Byte == '%' && I + 2 < Text.size() &&
        tryGetHexFromNibbles(Text[I + 1], Text[I + 2], Byte))
      I += 2;
    Result += static_cast<char>(Byte);
  }
  return Result;
}

Expected<RemoteAddress> RemoteAddress::parse(StringRef URL) {
  if (URL.starts_with_insensitive("rediss://"))
    return makeError("JITSPEC_REMOTE: TLS (rediss://) is not supported");
  bool Good = URL.consume_front_insensitive("redis://") ||
              URL.consume_front_insensitive("valkey://");

  RemoteAddress Address;
  if (size_t At = URL.rfind('@'); At != StringRef::npos) {
    // As in redis-cli, a lone word is the password.
    StringRef Login = URL.take_front(At);
    if (Login.contains(':'))
      Address.User = percentDecode(Login.split(':').first);
    Address.Password =
        percentDecode(Login.contains(':') ? Login.split(':').second : Login);
    URL = URL.drop_front(At + 1);
  }

  auto [Server, Database] = URL.split('/');
  bool IPv6 = Server.consume_front("[");
  auto [Host, Port] = Server.split(IPv6 ? ']' : ':');
  if (IPv6)
    Good = Good && Server.contains(']') &&
           (Port.empty() || Port.consume_front(":"));
  Address.Host = Host;
  Good = Good && !Host.empty() && all_of(Host, [](char C) {
           return isAlnum(C) || StringRef(".-_:%").contains(C);
         });
  if (!Good || (!Port.empty() && Port.getAsInteger(10, Address.Port)) ||
      !Address.Port || Address.Port > UINT16_MAX ||
      (!Database.empty() && Database.getAsInteger(10, Address.Database)))
    return makeError("JITSPEC_REMOTE is not of the form "
                     "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
  return Address;
}

std::string RemoteAddress::str() const {
  return (StringRef(Host).contains(':') ? "[" + Host + "]" : Host) + ":" +
         std::to_string(Port);
}

} // namespace jitspec
