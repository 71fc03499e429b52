// jitspec cache prune and clear: remove entries and profiles from the writable
// folder, and nothing else.

#include "Command.h"
#include "Eviction.h"
#include "Text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> runPrune(Session &S);
static Command Prune("cache prune", "Remove the least recently used entries",
                     runPrune);
static cl::opt<std::string>
    MaxSize("max-size", cl::value_desc("NUMBER[K|M|G|T]"), cl::sub(Prune),
            cl::desc("Keep at most this much; by default JITSPEC_CACHE_SIZE"));
static cl::opt<std::string>
    OlderThan("older-than", cl::value_desc("NUMBER{s|m|h|d}"), cl::sub(Prune),
              cl::desc("Also remove what has not been used for this long"));

static Expected<ExitStatus> pruneTo(Session &S, const PruneGoal &Goal) {
  Cache Store(S.Config, warn);
  Expected<PruneResult> Removed = prune(Store.writableFolder(), Goal);
  if (!Removed)
    return Removed.takeError();
  S.Out << "removed " << counted(Removed->Entries, "entry", "entries")
        << " and " << counted(Removed->Profiles, "profile", "profiles") << ", "
        << formatBytes(Removed->Bytes) << '\n';
  return Done;
}

static std::optional<uint64_t> parseSeconds(StringRef Text) {
  uint64_t Count = 0;
  if (Text.consumeInteger(10, Count))
    return std::nullopt;
  uint64_t Unit = StringSwitch<uint64_t>(Text)
                      .Case("s", 1)
                      .Case("m", 60)
                      .Case("h", 3600)
                      .Case("d", 86400)
                      .Default(0);
  return Unit ? std::optional(SaturatingMultiply(Count, Unit)) : std::nullopt;
}

static Expected<ExitStatus> runPrune(Session &S) {
  PruneGoal Goal;
  if (S.Config.CacheSize.Bytes)
    Goal.MaxBytes = S.Config.CacheSize.Bytes;
  if (MaxSize.getNumOccurrences() && !(Goal.MaxBytes = parseByteCount(MaxSize)))
    return usageError("'" + MaxSize + "' is not a size, such as 500M or 2G");
  if (OlderThan.getNumOccurrences() &&
      !(Goal.MaxIdleSeconds = parseSeconds(OlderThan)))
    return usageError("'" + OlderThan + "' is not a time, such as 12h or 30d");
  return pruneTo(S, Goal);
}

static Command Clear("cache clear", "Remove every entry and profile",
                     [](Session &S) { return pruneTo(S, {.MaxBytes = 0}); });
