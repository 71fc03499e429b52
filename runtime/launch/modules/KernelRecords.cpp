#include "KernelRecords.h"
#include "Module.h"

using namespace llvm;

namespace jitspec {

/// A program uses few of the kernels of a module that has more.
static constexpr size_t SeveralUses = 8, MostSymbols = 512;

std::optional<KernelInfo> KernelRecords::find(const BitcodeImage &Image,
                                              StringRef Name) {
  std::unique_lock Lock(Mutex);
  std::optional<KernelInfo> Found = std::exchange(Records[Name], std::nullopt);
  bool Starts = ++Uses == SeveralUses;
  Lock.unlock();
  if (size_t Count = Owner.Symbols.size();
      Starts && Count >= 2 * SeveralUses && Count <= MostSymbols)
    Chores.post(
        [this, &Image, Kept = Owner.shared_from_this()] { readAhead(Image); });
  return Found ? std::move(Found) : expectedToOptional(Image.kernel(Name));
}

void KernelRecords::readAhead(const BitcodeImage &Image) {
  for (const Module::Symbol &Symbol : Owner.Symbols) {
    std::unique_lock Lock(Mutex);
    if (Symbol.Kind != Module::SymbolKind::Kernel ||
        Records.contains(Symbol.Name))
      continue;
    Lock.unlock();
    std::optional<KernelInfo> Read =
        expectedToOptional(Image.kernel(Symbol.Name));
    Lock.lock();
    Records.try_emplace(Symbol.Name, std::move(Read));
  }
}

} // namespace jitspec
