#include "Constants.h"
#include "ForeignCode.h"
#include "Module.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t MaxVersions = 32;

Constants::Version Constants::State::number(StringRef Contents) {
  size_t Index = find(Versions, Contents) - Versions.begin();
  if (Index == MaxVersions)
    return 0;
  if (Index == Versions.size())
    Versions.emplace_back(Contents);
  return Index + 1;
}

Constants::State &Constants::state(StringRef Name) {
  auto [Entry, IsNew] = States.try_emplace(Name);
  State &S = Entry->second;
  if (!IsNew)
    return S;
  const VariableInfo *V = Info ? Info->findVariable(Name) : nullptr;
  if (AllLost || !V || !V->Foldable || Owner.mayExport(Name)) {
    S.lose();
    return S;
  }
  std::string Initial = V->Initial.Bytes;
  Initial.resize(V->Size);
  S.Current = S.number(Initial);
  return S;
}

void Constants::useIn(uint64_t ContextSerial) {
  std::unique_lock Lock(Mutex);
  bool IsAnother =
      std::exchange(Context, ContextSerial).value_or(ContextSerial) !=
      ContextSerial;
  Lock.unlock();
  if (IsAnother)
    loseAll();
}

void Constants::write(StringRef Name, size_t Offset, StringRef Bytes,
                      function_ref<bool()> Copy) {
  std::unique_lock Lock(Mutex);
  State &S = state(Name);
  // It is unknown during the copy, so a second writer at the same time loses
  // it.
  Version Before = S.Current.exchange(0);
  if (!Before)
    S.lose();
  Lock.unlock();
  bool Copied = Copy();
  Lock.lock();
  if (S.Lost)
    return;
  std::string Contents = S.Versions[Before - 1];
  if (!Copied || Offset > Contents.size() ||
      Bytes.size() > Contents.size() - Offset)
    return S.lose();
  S.Current = S.number(Contents.replace(Offset, Bytes.size(), Bytes));
}

void Constants::lose(StringRef Name) {
  std::lock_guard Lock(Mutex);
  States[Name].lose();
}

void Constants::loseAll() {
  std::lock_guard Lock(Mutex);
  AllLost = true;
  for (auto &Entry : States)
    Entry.second.lose();
}

std::optional<std::string> Constants::contents(StringRef Name) {
  std::lock_guard Lock(Mutex);
  State &S = state(Name);
  Version Current = S.Current;
  if (!Current || foreignCodeMayWriteSymbols())
    return std::nullopt;
  return S.Versions[Current - 1];
}

Constants::Watch Constants::watch(StringRef Name, StringRef Contents) {
  std::lock_guard Lock(Mutex);
  State &S = state(Name);
  Version Expected = S.Lost ? 0 : S.number(Contents);
  return Expected ? Watch{&S.Current, Expected} : Watch();
}

} // namespace jitspec
