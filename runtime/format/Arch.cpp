#include "Arch.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

Expected<Arch> Arch::parse(StringRef Text) {
  std::string Lower = Text.trim().lower();
  StringRef Rest = Lower;
  if (Rest.consume_front("sm") || Rest.consume_front("compute"))
    if (!Rest.consume_front("_"))
      Rest.consume_front("-");
  Arch Result;
  bool Good = !Rest.consumeInteger(10, Result.SM) && Result.SM < 1000;
  if (Good && Rest.size() >= 2 && Rest[0] == '.' && isDigit(Rest[1])) {
    Result.SM = Result.SM * 10 + (Rest[1] - '0');
    Rest = Rest.drop_front(2);
  }
  if (Rest == "a" || Rest == "f")
    Result.Suffix = Rest[0];
  else if (!Rest.empty())
    Good = false;
  if (!Good || Result.SM < 10 || Result.SM >= 500)
    return makeError("unknown arch '" + Text +
                     "'; expected one such as sm_80, sm_90a or 9.0");
  return Result;
}

std::string Arch::str() const {
  std::string Name = "sm_" + std::to_string(SM);
  if (Suffix)
    Name += Suffix;
  return Name;
}

bool sassRunsOn(Arch Code, Arch GPU) {
  if (Code.Suffix == 'a')
    return Code.SM == GPU.SM;
  return Code.SM / 10 == GPU.SM / 10 && Code.SM <= GPU.SM;
}

bool compilesFor(Arch Code, Arch GPU) {
  return Code.Suffix ? sassRunsOn(Code, GPU) : Code.SM <= GPU.SM;
}

Arch assemblyArch(Arch Code, Arch GPU) { return {GPU.SM, Code.Suffix}; }

} // namespace jitspec
