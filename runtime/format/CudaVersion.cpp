#include "CudaVersion.h"
#include "FileIO.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {
namespace {

constexpr unsigned Never = ~0U;

struct ArchRange {
  unsigned SM, Since = 0, DroppedIn = Never;
};
constexpr ArchRange Archs[] = {{75},         {80},         {86},
                               {87},         {88, 13000},  {89},
                               {90},         {100, 12080}, {101, 12080, 13000},
                               {103, 12090}, {110, 13000}, {120, 12080},
                               {121, 12090}};
constexpr unsigned FamiliesSince = 12090;

/// From the newest. LLVM knows none after the first.
constexpr std::pair<unsigned, uint32_t> PtxSince[] = {
    {13000, 90}, {12090, 88}, {12080, 87}, {0, 85}};

} // namespace

std::optional<CudaVersion> CudaVersion::ofToolkit(StringRef Root) {
  std::string Header =
      expectedToOptional(readWholeFile((Root + "/include/cuda.h").str()))
          .value_or("");
  StringRef Text = StringRef(Header).split("#define CUDA_VERSION ").second;
  CudaVersion Found;
  if (Text.consumeInteger(10, Found.Number))
    return std::nullopt;
  return Found;
}

std::string CudaVersion::str() const {
  return formatv("{0}.{1}", major(), Number % 1000 / 10);
}

bool CudaVersion::isSupported() const {
  return any_of(CudaMajors, [&](CudaVersion Oldest) {
    return major() == Oldest.major() && *this >= Oldest;
  });
}

uint32_t CudaVersion::ptxVersion() const {
  return find_if(PtxSince, [&](auto Row) { return Number >= Row.first; })
      ->second;
}

std::vector<Arch> CudaVersion::archs() const {
  std::vector<Arch> Known;
  for (ArchRange A : Archs)
    if (Number >= A.Since && Number < A.DroppedIn)
      Known.push_back({A.SM});
  return Known;
}

bool CudaVersion::buildsFor(Arch A) const {
  return is_contained(archs(), Arch{A.SM}) &&
         (A.Suffix != 'f' || Number >= FamiliesSince);
}

std::string CudaVersion::library(StringRef Name) const {
  return formatv("lib{0}.so.{1}", Name, major());
}

std::string CudaVersion::ccclFolder(StringRef Include) const {
  return (Include + (major() >= 13 ? "/cccl" : "")).str();
}

const char *olderDriverFunction(StringRef Name) {
  // It came with CUDA 12.8.
  return Name == "cuEventElapsedTime_v2" ? "cuEventElapsedTime" : nullptr;
}

} // namespace jitspec
