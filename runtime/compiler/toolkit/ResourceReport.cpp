#include "ResourceReport.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// The number that stands before \p Words, or 0.
static uint32_t numberBefore(StringRef Line, StringRef Words) {
  size_t At = Line.find(Words);
  uint32_t Number = 0;
  if (At != StringRef::npos)
    to_integer(Line.take_front(At).rsplit(' ').second, Number, 10);
  return Number;
}

std::optional<Resources> readResourceReport(StringRef Log) {
  Resources Uses;
  for (StringRef Line : split(Log, '\n')) {
    // Each function has a line of its own.
    Uses.SpillStores += numberBefore(Line, " bytes spill stores");
    Uses.SpillLoads += numberBefore(Line, " bytes spill loads");
    Uses.Stack = std::max({Uses.Stack, numberBefore(Line, " bytes stack frame"),
                           numberBefore(Line, " bytes cumulative stack size"),
                           numberBefore(Line, " stack,")});
    // A linker's line comes last, and counts what the kernel calls.
    if (uint32_t Registers = numberBefore(Line, " registers"))
      Uses.Registers = Registers;
    // But to shared memory it adds what the GPU reserves for every block.
    if (Line.contains(" Used "))
      Uses.Shared = numberBefore(Line, " bytes smem");
  }
  return Uses.Registers ? std::optional(Uses) : std::nullopt;
}

} // namespace jitspec
