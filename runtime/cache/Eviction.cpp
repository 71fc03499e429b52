#include "Eviction.h"
#include "Lease.h"
#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

/// Appends can get lost on NFS; a scan every so often mends the sum.
constexpr size_t MaxLedgerLines = 1024;
/// Starts a ledger whose first number is the result of a scan.
constexpr StringLiteral ScanMark = "scanned ";

static std::string ledgerPath(const CacheFolder &Folder) {
  return Folder.root() + "/locks/jitspec.usage";
}

static void appendToLedger(const CacheFolder &Folder, const std::string &Line,
                           bool Restart) {
  auto Locks = expectedToOptional(Folder.prepare("locks"));
  if (!Locks)
    return;
  std::string Path = ledgerPath(Folder);
  if (Restart)
    unlink(Path.c_str());
  int FD =
      open(Path.c_str(),
           O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
           Locks->FileMode);
  if (FD < 0)
    return;
  fchmod(FD, Locks->FileMode);
  writeFully(FD, Line + "\n");
  close(FD);
}

/// Nothing if the folder has to be scanned to know.
static std::optional<uint64_t> sumOfLedger(const CacheFolder &Folder) {
  std::optional<std::string> Text =
      expectedToOptional(readWholeFile(ledgerPath(Folder), 1 << 20));
  if (!Text || !StringRef(*Text).contains(ScanMark) ||
      StringRef(*Text).count('\n') > MaxLedgerLines)
    return std::nullopt;
  uint64_t Sum = 0;
  for (StringRef Line : split(StringRef(*Text).rtrim(), '\n')) {
    uint64_t Bytes;
    Line.consume_front(ScanMark);
    if (Line.getAsInteger(10, Bytes))
      return std::nullopt;
    Sum = SaturatingAdd(Sum, Bytes);
  }
  return Sum;
}

/// Prunes to \p Goal, but for size only if the total is above \p Tolerated.
static Expected<PruneResult> evict(const CacheFolder &Folder,
                                   const PruneGoal &Goal, uint64_t Tolerated) {
  // What is written from here on counts twice at worst, and never not at all.
  appendToLedger(Folder, "0", /*Restart=*/true);
  std::vector<RecordFile> Files = Folder.files();
  sort(Files, [](const RecordFile &A, const RecordFile &B) {
    return A.LastUsed < B.LastUsed;
  });
  uint64_t Total = 0, Count = Files.size();
  for (const RecordFile &File : Files)
    Total += File.Size;
  bool BySize = Goal.MaxBytes && Total >= Tolerated;
  int64_t Now = time(nullptr);

  PruneResult Removed;
  for (const RecordFile &File : Files) {
    uint64_t Idle = std::max<int64_t>(Now - File.LastUsed / 1'000'000'000, 0);
    bool TooLarge = BySize && (Total > *Goal.MaxBytes || !*Goal.MaxBytes);
    bool TooOld = Goal.MaxIdleSeconds && Idle >= *Goal.MaxIdleSeconds;
    if (!TooLarge && !TooOld && Count <= MaxRecords)
      break;
    std::string Path = Folder.path(File);
    if (unlink(Path.c_str()) && errno != ENOENT && errno != ESTALE)
      return fileError("remove", Path);
    ++(File.Kind == RecordKind::Entry ? Removed.Entries : Removed.Profiles);
    Removed.Bytes += File.Size;
    Total -= File.Size;
    --Count;
  }
  Folder.removeLeftovers();
  appendToLedger(Folder, (ScanMark + Twine(Total)).str(), /*Restart=*/false);
  return Removed;
}

Expected<PruneResult> prune(const CacheFolder &Folder, const PruneGoal &Goal) {
  Expected<bool> Exists = Folder.check();
  if (!Exists)
    return Exists.takeError();
  // A folder that is no cache does not even get a ledger.
  if (!*Exists || Folder.names().empty()) {
    Folder.removeLeftovers();
    return PruneResult();
  }
  return evict(Folder, Goal, 0);
}

void accountFor(const CacheFolder &Folder, uint64_t Added, uint64_t Limit) {
  appendToLedger(Folder, std::to_string(Added), /*Restart=*/false);
  if (!Limit)
    Limit = UINT64_MAX - 1;
  auto Fits = [&] { return sumOfLedger(Folder).value_or(UINT64_MAX) <= Limit; };
  if (Fits())
    return;
  Lease Turn(Folder, "prune", 2s);
  if (!Turn.acquireBy(Lease::Clock::now() + 3s) || Fits())
    return;
  // Make some room, so that the next writer need not scan again.
  consumeError(
      evict(Folder, {.MaxBytes = Limit - Limit / 10}, Limit + 1).takeError());
}

} // namespace jitspec
