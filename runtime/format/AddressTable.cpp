#include "AddressTable.h"
#include "Errors.h"

using namespace llvm;

namespace jitspec {

/// The table as it appears in a cubin or in PTX.
static std::string spell(ArrayRef<uint64_t> Table, CodeKind Kind) {
  std::string Bytes(reinterpret_cast<const char *>(Table.data()),
                    Table.size() * 8);
  if (Kind == CodeKind::Cubin)
    return Bytes;
  std::string Text = "{";
  for (unsigned char Byte : Bytes)
    Text += (Text.size() > 1 ? ", " : "") + std::to_string(Byte);
  return Text + "}";
}

Error bindAddresses(CompiledCode &Code, ArrayRef<uint64_t> Addresses) {
  if (Addresses.empty())
    return Error::success();
  std::vector<uint64_t> Placeholders(Addresses.size());
  for (size_t I = 0; I < Placeholders.size(); ++I)
    Placeholders[I] = addressPlaceholder(I);
  std::string From = spell(Placeholders, Code.Kind);
  std::string To = spell(Addresses, Code.Kind);

  size_t At = Code.Bytes.find(From);
  if (At == std::string::npos)
    return makeError("the compiled code has no address table");
  // Cubins for the newest GPUs hold their data twice.
  for (; At != std::string::npos; At = Code.Bytes.find(From, At + To.size()))
    Code.Bytes.replace(At, From.size(), To);
  return Error::success();
}

} // namespace jitspec
