#include "Fatbinary.h"
#include "Cubin.h"
#include "Errors.h"
#include "InputLimits.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using support::ulittle16_t;
using support::ulittle32_t;
using support::ulittle64_t;

namespace jitspec {
namespace {

constexpr uint32_t FatbinaryMagic = 0xBA55ED50;

struct FileHeader {
  ulittle32_t Magic;
  ulittle16_t Version, HeaderSize;
  ulittle64_t EntriesSize;
};

struct EntryHeader {
  ulittle16_t Kind, Version;
  ulittle32_t HeaderSize;
  ulittle64_t PayloadSize;
  ulittle32_t CompressedSize, OptionsOffset;
  ulittle16_t Minor, Major;
  ulittle32_t SM, NameOffset, NameSize;
  ulittle64_t Flags, Reserved, UncompressedSize;
};
static_assert(sizeof(FileHeader) == 16 && sizeof(EntryHeader) == 64);

enum : uint64_t {
  Linux64 = 0x11,
  FullDebugInfo = 0x2,
  AnyCompression = 0xf000,
  ArchSpecific = 0x100000,
  FamilySpecific = 0x200000,
  HasCompatibility = 0x1000000,
};

template <class T> void append(std::string &Bytes, const T &Header) {
  Bytes.append(reinterpret_cast<const char *>(&Header), sizeof Header);
}

/// The header of an image, as NVIDIA's fatbinary program writes it.
std::string headerFor(const Image &I, size_t PaddedSize) {
  EntryHeader H{};
  H.Kind = static_cast<uint16_t>(I.Kind);
  H.Version = 0x0101;
  H.PayloadSize = PaddedSize;
  H.SM = I.Target.SM;
  H.Flags = Linux64 | (I.Target.Suffix == 'a' ? ArchSpecific : 0) |
            (I.Target.Suffix == 'f' ? FamilySpecific : 0);

  uint16_t Major = 1, Minor = 0;
  std::optional<StringRef> Options;
  if (I.Kind == ImageKind::PTX) {
    StringRef Version = I.Payload.split("\n.version ").second;
    if (!Version.consumeInteger(10, Major) && Version.consume_front("."))
      Version.consumeInteger(10, Minor);
    Options = "";
  } else if (I.Kind == ImageKind::SASS) {
    Minor = abiVersionOf(I.Payload);
    if (!sectionOf(I.Payload, ".debug_info").empty())
      H.Flags |= FullDebugInfo;
    // From sm_100 on, the header repeats which GPUs the cubin runs on.
    if (I.Target.SM >= 100) {
      H.Flags |= HasCompatibility;
      Options = sectionOf(I.Payload, ".nv.compat");
    }
  }
  H.Major = Major;
  H.Minor = Minor;

  std::string Tail;
  if (Options) {
    H.OptionsOffset = sizeof H;
    append(Tail, ulittle32_t(sizeof H + 2 * sizeof(ulittle32_t)));
    append(Tail, ulittle32_t(Options->size()));
    Tail += '\0'; // Ends the options for the driver's JIT; there are none.
    Tail += *Options;
    Tail.resize(alignTo(Tail.size(), 8));
  }
  H.HeaderSize = sizeof H + Tail.size();
  std::string Bytes;
  append(Bytes, H);
  return Bytes + Tail;
}

} // namespace

StringRef imageKindName(ImageKind Kind) {
  switch (Kind) {
  case ImageKind::PTX:
    return "ptx";
  case ImageKind::SASS:
    return "sass";
  case ImageKind::Bitcode:
    return "bitcode";
  }
  return "unknown";
}

bool isFatbinary(StringRef Bytes) {
  return Bytes.size() >= 4 &&
         support::endian::read32le(Bytes.data()) == FatbinaryMagic;
}

Expected<Fatbinary> readFatbinary(StringRef Bytes) {
  if (!isFatbinary(Bytes))
    return makeError("not a fatbinary");
  const auto *File = reinterpret_cast<const FileHeader *>(Bytes.data());
  if (Bytes.size() < sizeof *File || File->HeaderSize < sizeof *File ||
      File->HeaderSize > Bytes.size() ||
      File->EntriesSize > Bytes.size() - File->HeaderSize)
    return makeError("damaged fatbinary: truncated");

  Fatbinary Result;
  Result.Size = File->HeaderSize + File->EntriesSize;
  StringRef Rest = Bytes.substr(File->HeaderSize, File->EntriesSize);
  while (!Rest.empty()) {
    if (Result.Images.size() == MaxImagesPerFatbinary)
      return aboveLimit("the fatbinary", MaxImagesPerFatbinary, "images");
    const auto *H = reinterpret_cast<const EntryHeader *>(Rest.data());
    if (Rest.size() < sizeof *H || H->HeaderSize < sizeof *H ||
        H->HeaderSize > Rest.size() ||
        H->PayloadSize > Rest.size() - H->HeaderSize)
      return makeError("damaged fatbinary: image " +
                       Twine(Result.Images.size()) + " overruns it");
    Arch Target{H->SM};
    if (H->Flags & (ArchSpecific | FamilySpecific))
      Target.Suffix = H->Flags & ArchSpecific ? 'a' : 'f';
    Result.Images.push_back({static_cast<ImageKind>(H->Kind.value()), Target,
                             Rest.substr(H->HeaderSize, H->PayloadSize),
                             (H->Flags & AnyCompression) != 0,
                             H->CompressedSize, H->UncompressedSize});
    Rest = Rest.drop_front(H->HeaderSize + H->PayloadSize);
  }
  return Result;
}

Expected<Fatbinary> readLoadedFatbinary(const void *Start) {
  const auto *File = static_cast<const FileHeader *>(Start);
  if (!File || File->Magic != FatbinaryMagic)
    return makeError("not a fatbinary");
  return readFatbinary(StringRef(static_cast<const char *>(Start),
                                 File->HeaderSize + File->EntriesSize));
}

std::string writeFatbinary(ArrayRef<Image> Images) {
  std::string Entries;
  for (const Image &I : Images) {
    // The driver reads PTX as a C string.
    size_t Padded = alignTo(I.Payload.size() + (I.Kind == ImageKind::PTX), 8);
    Entries += headerFor(I, Padded);
    Entries += I.Payload;
    Entries.append(Padded - I.Payload.size(), '\0');
  }
  FileHeader File;
  File.Magic = FatbinaryMagic;
  File.Version = 1;
  File.HeaderSize = sizeof File;
  File.EntriesSize = Entries.size();
  std::string Bytes;
  append(Bytes, File);
  return Bytes + Entries;
}

ImageChoice chooseImages(ArrayRef<Image> Images, Arch GPU) {
  auto Newest = [&](ImageKind Kind, auto Fits) {
    // At one SM number, the most specific code is preferred.
    auto Rank = [](Arch A) {
      return std::tuple(A.SM, A.Suffix == 'a', A.Suffix == 'f');
    };
    const Image *Best = nullptr;
    for (const Image &I : Images)
      if (I.Kind == Kind && Fits(I.Target, GPU) &&
          (!Best || Rank(I.Target) > Rank(Best->Target)))
        Best = &I;
    return Best;
  };
  const Image *Sass = Newest(ImageKind::SASS, sassRunsOn);
  // A variant must come from the same source as the SASS: __CUDA_ARCH__ counts.
  return {Sass, Newest(ImageKind::PTX, compilesFor),
          Newest(ImageKind::Bitcode, [&](Arch Code, Arch) {
            return Sass ? Code == Sass->Target : compilesFor(Code, GPU);
          })};
}

} // namespace jitspec
