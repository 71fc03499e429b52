#include "Replacements.h"

namespace jitspec {

void Replacements::set(const FunctionID &Function, Code Body) {
  std::lock_guard Lock(Mutex);
  if (Body)
    Bodies[Function] = std::move(Body);
  else
    Bodies.erase(Function);
  ++Epoch;
}

std::vector<Replacements::Code>
Replacements::activeIn(const ModuleInfo &Module,
                       std::map<FunctionID, Code> Planned) {
  std::lock_guard Lock(Mutex);
  Planned.insert(Bodies.begin(), Bodies.end());
  std::vector<Code> Active;
  for (const ReplaceableInfo &Function : Module.Replaceables)
    if (auto Found = Planned.find(FunctionID::of(Function, Module));
        Found != Planned.end())
      Active.push_back(Found->second);
  return Active;
}

uint64_t Replacements::addPointer(Code Body) {
  std::lock_guard Lock(Mutex);
  uint64_t Token = ++LastToken;
  Pointers[Token] = std::move(Body);
  return Token;
}

bool Replacements::removePointer(uint64_t Token) {
  std::lock_guard Lock(Mutex);
  ++Epoch;
  return Pointers.erase(Token);
}

Replacements::Code Replacements::pointee(uint64_t Token) {
  std::lock_guard Lock(Mutex);
  auto Found = Pointers.find(Token);
  return Found == Pointers.end() ? nullptr : Found->second;
}

} // namespace jitspec
