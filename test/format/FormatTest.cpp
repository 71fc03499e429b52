#include "AddressTable.h"
#include "Fatbinary.h"
#include "Settings.h"
#include "WorkerMessages.h"
#include "gtest/gtest.h"

using namespace jitspec;
using llvm::cantFail;
using llvm::expectedToOptional;

namespace {

Arch arch(const char *Text) { return cantFail(Arch::parse(Text)); }

TEST(Arch, ReadsNamesAsPeopleWriteThem) {
  for (const char *Text :
       {"sm_90", "90", "9.0", "SM_90", "sm90", " compute_90 "})
    EXPECT_EQ(arch(Text).str(), "sm_90") << Text;
  EXPECT_EQ(arch("10.0F").str(), "sm_100f");
  for (const char *Text : {"", "9", "sm_", "sm_90b", "gfx90a", "9.", "sm_9000"})
    EXPECT_FALSE(expectedToOptional(Arch::parse(Text))) << Text;
}

TEST(Fatbinary, ChoosesImagesByCudasRules) {
  auto Choose = [](ImageKind Kind, const char *GPU) {
    std::vector<Image> Images;
    for (const char *Name : {"80", "86", "90", "90a", "100f", "120a"})
      Images.push_back({Kind, arch(Name), "x"});
    std::string Bytes = writeFatbinary(Images);
    Fatbinary Read = cantFail(readFatbinary(Bytes));
    auto [Sass, Ptx, Bitcode] = chooseImages(Read.Images, arch(GPU));
    const Image *Chosen = Kind == ImageKind::SASS  ? Sass
                          : Kind == ImageKind::PTX ? Ptx
                                                   : Bitcode;
    return Chosen ? Chosen->Target.str() : "none";
  };
  EXPECT_EQ(Choose(ImageKind::SASS, "75"), "none");
  EXPECT_EQ(Choose(ImageKind::SASS, "89"), "sm_86");
  EXPECT_EQ(Choose(ImageKind::SASS, "90"), "sm_90a");
  EXPECT_EQ(Choose(ImageKind::SASS, "103"), "sm_100f");
  EXPECT_EQ(Choose(ImageKind::SASS, "121"), "none");
  EXPECT_EQ(Choose(ImageKind::Bitcode, "75"), "none");
  EXPECT_EQ(Choose(ImageKind::Bitcode, "103"), "sm_100f");
  EXPECT_EQ(Choose(ImageKind::Bitcode, "110"), "sm_90");
  EXPECT_EQ(Choose(ImageKind::Bitcode, "121"), "sm_90");
}

TEST(Fatbinary, RefusesEveryTruncation) {
  std::string Bytes = writeFatbinary({{ImageKind::PTX, {80}, "some text"}});
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(expectedToOptional(readFatbinary({Bytes.data(), Size})));
}

TEST(Sealed, RefusesEveryFlippedBit) {
  constexpr SealedFormat Format{"TESTTEST", 1, "test"};
  std::string Bytes = seal(Format, "head", "body");
  EXPECT_EQ(cantFail(unseal(Format, Bytes)).Body, "body");
  for (char &Byte : Bytes)
    for (int Bit = 0; Bit < 8; ++Bit) {
      char Good = std::exchange(Byte, static_cast<char>(Byte ^ 1 << Bit));
      EXPECT_FALSE(expectedToOptional(unseal(Format, Bytes)));
      Byte = Good;
    }
}

Manifest manifestOf(int Kernels) {
  Manifest M{{"whole", "home", {80}}};
  for (int I = 0; I < Kernels; ++I)
    M.Kernels.push_back({"k" + std::to_string(I), "hash" + std::to_string(I)});
  return M;
}

TEST(Manifest, FindsEachKernelAndNoOther) {
  for (int Count : {0, 1, 2, 3, 120}) {
    std::string Payload = BitcodeImage::write(manifestOf(Count), "code");
    BitcodeImage Image = cantFail(BitcodeImage::open(Payload));
    for (int I = 0; I < Count; ++I)
      EXPECT_EQ(cantFail(Image.kernel("k" + std::to_string(I))).Hash,
                "hash" + std::to_string(I));
    for (const char *Name : {"", "k", "k120", "z"})
      EXPECT_FALSE(expectedToOptional(Image.kernel(Name)));
  }
}

TEST(Manifest, RefusesAFieldOutsideItsParameter) {
  Manifest M = manifestOf(1);
  M.Kernels[0].ParamSizes = {8};
  M.Kernels[0].Fields = {{0, 6, 4}};
  std::string Payload = BitcodeImage::write(M, "");
  EXPECT_FALSE(
      expectedToOptional(cantFail(BitcodeImage::open(Payload)).kernel("k0")));
}

TEST(Key, CoversTheRequestButNoOtherKernel) {
  auto Key = [](const Manifest &M, const CompileRequest &R) {
    std::string Payload = BitcodeImage::write(M, "");
    return cantFail(KeyInputs::of(cantFail(BitcodeImage::open(Payload)), R))
        .key();
  };
  Manifest M = manifestOf(2), Edited = M, Flagged = M;
  Edited.Kernels[1].Hash = Edited.Module.Hash = "edited";
  Flagged.Module.Flags.OptLevel = 0;
  std::string Plain = Key(M, {Unit::Kernel, "k0", {90}});
  EXPECT_EQ(Plain, Key(Edited, {Unit::Kernel, "k0", {90}}));
  EXPECT_NE(Plain, Key(Flagged, {Unit::Kernel, "k0", {90}}));
  EXPECT_NE(Plain, Key(M, {Unit::Kernel, "k0", {89}}));
  EXPECT_NE(Plain, Key(M, {Unit::Kernel, "k0", {90}, {{}, {32, 1, 1}}}));
  EXPECT_NE(Plain, Key(M, {Unit::Kernel, "k0", {90}, {}, Recipe{.Late = 1}}));
}

TEST(Facts, SurviveJsonWithAllTheirBits) {
  Facts F{{{1, 8, 8, ~0ULL, 0xfff8'0000'0000'0001}},
          {1, 0, 3},
          {},
          {{"c", {{"\0\xff", 2}}}},
          {},
          true};
  EXPECT_EQ(cantFail(fromJsonText<Facts>(toJsonText(F))), F);
  EXPECT_FALSE(expectedToOptional(parseJson(std::string(100'000, '['))));
}

TEST(Facts, AreDescribedForPeople) {
  EXPECT_EQ(describe({{{0, 0, 8, 15, 0},
                       {1, 4, 4, 0xffffffff, 0xfffffffe},
                       {2, 0, 4, 0x80000003, 0}},
                      {64, 0, 1}}),
            "arg0%16=0 arg1+4=-2 arg2%4=0,<2^31 block=64,*,1");
}

TEST(AddressTable, IsPatchedWhereverItOccurs) {
  auto Spell = [](uint64_t A, uint64_t B) {
    const uint64_t Table[] = {A, B};
    std::string Bytes(reinterpret_cast<const char *>(Table), sizeof Table);
    return "<" + Bytes + "|" + Bytes + ">";
  };
  CompiledCode Code{CodeKind::Cubin,
                    Spell(addressPlaceholder(0), addressPlaceholder(1))};
  cantFail(bindAddresses(Code, {7, 9}));
  EXPECT_EQ(Code.Bytes, Spell(7, 9));
  EXPECT_TRUE(llvm::errorToBool(bindAddresses(Code, {7, 9})));
}

TEST(WorkerMessages, AnUnfinishedReplyLeavesEarlierOnesWhole) {
  std::string Bytes =
      writeReply({"", Origin::Compiled, {}, {CodeKind::PTX, "text"}}) +
      writeReply({"failed"});
  llvm::StringRef Rest = llvm::StringRef(Bytes).drop_back();
  EXPECT_EQ(cantFail(readReply(Rest)).Code.Bytes, "text");
  EXPECT_FALSE(expectedToOptional(readReply(Rest)));
}

TEST(Settings, IgnoreCaseAndListTheValidValues) {
  setenv("JITSPEC_POLICY", "sometimes", 1);
  setenv("JITSPEC_LOG", " INFO", 1);
  setenv("JITSPEC_CACHE_SIZE", "1.5 GiB", 1);
  std::vector<std::string> Warnings;
  Settings S = Settings::fromEnvironment(
      [&](const std::string &W) { Warnings.push_back(W); });
  EXPECT_EQ(S.Mode, Policy::Adaptive);
  EXPECT_EQ(S.Log, LogLevel::Info);
  EXPECT_EQ(S.CacheSize.Bytes, 3ULL << 29);
  EXPECT_EQ(Warnings,
            std::vector<std::string>{
                "JITSPEC_POLICY=sometimes is not one of "
                "off|mismatch|adaptive|always|frozen; using adaptive"});
}

} // namespace
