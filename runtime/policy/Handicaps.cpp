#include "Handicaps.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitspec {

/// A delay of the host is nothing beside such a launch.
static constexpr double LongTime = 1'000;

/// Keeps the three leading bits.
static uint64_t roughly(uint64_t Value) {
  int Dropped = std::max(bit_width(Value), 3) - 3;
  return Value >> Dropped << Dropped;
}

uint32_t kindOfLaunch(const KernelInfo &Kernel, const Facts &Values) {
  SmallVector<support::ulittle64_t> Sizes;
  Sizes.emplace_back(roughly(Values.Grid.product() * Values.Block.product()));
  for (auto [Place, Value] : zip_equal(Kernel.Fields, Values.Fields))
    if (Place.Kind == FieldKind::Integer)
      Sizes.emplace_back(roughly(Value.Bits));
  return xxh3_64bits(StringRef(reinterpret_cast<const char *>(Sizes.data()),
                               Sizes.size_in_bytes()));
}

static bool isSure(const Handicaps::Entry &E) {
  return E.Time > 0 && E.Timings >= (E.Time < LongTime ? 2U : 1U);
}

std::optional<double> Handicaps::timeOf(uint32_t Kind) const {
  auto Found = std::ranges::find(Entries, Kind, &Entry::Kind);
  if (Found == Entries.end() || !isSure(*Found))
    return std::nullopt;
  // A long launch can be an outlier too, as when it first touches managed
  // memory. A kind that comes again in the same run can spare a second timing.
  if (apply() && Found->IsNew && Found->Timings < 2)
    return std::nullopt;
  return Found->Time;
}

bool Handicaps::skips(uint32_t Kind) {
  constexpr unsigned MostAtOnce = 16;
  if (!apply())
    return false;
  std::optional<double> Time = timeOf(Kind);
  if (!Time)
    return Gauging >= MostAtOnce;
  // Scaled up, a launch with little work would count for too much.
  RecentTime += (*Time - RecentTime) / 8;
  return *Time < RecentTime / 2;
}

/// Each sample stands for the launches since the last, as short ones ask more.
void Handicaps::sample(uint32_t Kind, uint64_t Launches) {
  constexpr uint64_t Remembered = 256;
  uint64_t Since = Launches + 1 - std::exchange(Sampled, Launches + 1);
  std::optional<double> Time = apply() ? timeOf(Kind) : std::nullopt;
  if (!Time || !Since)
    return;
  InMean = std::min(InMean, std::max(Remembered, 8 * Since)) + Since;
  MeanTime += (*Time - MeanTime) * static_cast<double>(Since) /
              static_cast<double>(InMean);
}

double Handicaps::heaviest() const {
  if (!apply())
    return 1;
  double Longest = Par;
  for (const Entry &E : Entries)
    Longest = std::max(Longest, E.Time);
  return Longest / Par;
}

bool Handicaps::beginGauging(uint32_t Kind, double Typical) {
  // A heat of long launches has too few timings to show that kinds differ.
  constexpr size_t Compared = 3;
  if (!FirstKind)
    FirstKind = Kind;
  bool Doubts = Typical >= LongTime && Entries.size() + Gauging < Compared &&
                (Kind != FirstKind || !Entries.empty());
  bool Needed = (apply() || Doubts) && !timeOf(Kind);
  Gauging += Needed;
  return Needed;
}

void Handicaps::learn(uint32_t Kind, double Time, double Typical) {
  auto Found = std::ranges::find(Entries, Kind, &Entry::Kind);
  Entry &Own = Found == Entries.end()
                   ? Entries.emplace_back(
                         Entry{.Kind = Kind, .Time = Time, .IsNew = true})
                   : *Found;
  Own.Time = std::min(Own.Time, Time);
  ++Own.Timings;

  auto Differs = [&](const Entry &Other) {
    auto [Short, Long] = std::minmax(Own.Time, Other.Time);
    return isSure(Other) &&
           Long > (Short < LongTime ? 1.15 * Short + 4 : 1.04 * Short);
  };
  if (Par <= 0 && isSure(Own) && any_of(Entries, Differs))
    Par = Typical;
}

std::optional<double> Handicaps::scale(uint32_t Kind, double Time,
                                       bool IsGeneric, double Typical) {
  // A handicap that went on falling would favour the variants, as only their
  // times could lie below it.
  std::optional<double> Generic = timeOf(Kind);
  if (IsGeneric && !Generic && Entries.size() < MostKinds)
    learn(Kind, Time, Typical);
  if (!apply())
    return Time;
  return Generic ? std::optional(Time * Par / *Generic) : std::nullopt;
}

} // namespace jitspec
