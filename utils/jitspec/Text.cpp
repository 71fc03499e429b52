#include "Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <ctime>

using namespace llvm;

namespace jitspec {

static std::string escape(StringRef Text, StringRef Kept) {
  if (all_of(Text, isPrint))
    return Text.str();
  std::string Result;
  for (const UTF8 *At = Text.bytes_begin(), *End = Text.bytes_end();
       At != End;) {
    unsigned Size = 0;
    if (*At < 0x80)
      Size = isPrint(static_cast<char>(*At)) ||
             Kept.contains(static_cast<char>(*At));
    else if (Size = getUTF8SequenceSize(At, End);
             Size && At[0] == 0xc2 && At[1] < 0xa0)
      Size = 0; // The second block of control characters.
    if (Size)
      Result.append(At, At + Size);
    else
      Result += "\\x" + utohexstr(*At, /*LowerCase=*/true, /*Width=*/2);
    At += std::max(Size, 1U);
  }
  return Result;
}

std::string printable(StringRef Text) { return escape(Text, ""); }

std::string printableLines(StringRef Text) { return escape(Text, "\n\t"); }

std::string listSome(ArrayRef<std::string> Items) {
  constexpr size_t Shown = 8;
  std::string Text = join(Items.take_front(Shown), ", ");
  if (Items.size() > Shown)
    Text += " and " + std::to_string(Items.size() - Shown) + " more";
  return Text;
}

std::string formatBytes(uint64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  const char *Unit = "KMGT";
  for (; Bytes >= 1 << 20 && Unit[1]; ++Unit)
    Bytes >>= 10;
  uint64_t Tenths = (Bytes * 10 + 512) / 1024;
  return utostr(Tenths / 10) + '.' + utostr(Tenths % 10) + ' ' + *Unit + "iB";
}

std::string formatTime(int64_t SecondsSince1970) {
  time_t Time = SecondsSince1970;
  tm Parts = {};
  char Text[64];
  gmtime_r(&Time, &Parts);
  return {Text, strftime(Text, sizeof(Text), "%FT%TZ", &Parts)};
}

std::string counted(uint64_t Count, StringRef One, StringRef Many) {
  return (Twine(Count) + " " + (Count == 1 ? One : Many)).str();
}

} // namespace jitspec
