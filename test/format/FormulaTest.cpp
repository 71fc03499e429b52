#include "Formula.h"
#include "Ranges.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <map>
#include <random>

using namespace jitspec;

namespace {

Formula parse(llvm::StringRef Text) {
  return llvm::cantFail(Formula::parse(Text));
}

Interval last(const std::string &Text) {
  return parse(Text)
      .evaluate([](Formula::Op, uint32_t) { return std::nullopt; })
      .back();
}

TEST(Formula, KeepsItsText) {
  const char *Text = "field32 2;n32 -1;mul32 0 1;counter32 0 1 2";
  EXPECT_EQ(parse(Text).str(), Text);
}

TEST(Formula, RefusesDamage) {
  for (const char *Text :
       {"add32 0 0", "n0 1", "n65 1", "n32", "n32 1;below32 -1"})
    EXPECT_TRUE(llvm::errorToBool(Formula::parse(Text).takeError())) << Text;
  EXPECT_EQ(last("n8 1;later8 0 0"), Interval::all(8));
}

TEST(Formula, HoldsEveryResultOfWrappingArithmetic) {
  using Result = std::optional<int>;
  const std::map<std::string, Result (*)(int8_t, int8_t)> Operations{
      {"add", [](int8_t A, int8_t B) -> Result { return A + B; }},
      {"sub", [](int8_t A, int8_t B) -> Result { return A - B; }},
      {"mul", [](int8_t A, int8_t B) -> Result { return A * B; }},
      {"div", [](int8_t A, int8_t B) { return B ? Result(A / B) : Result(); }},
      {"rem", [](int8_t A, int8_t B) { return B ? Result(A % B) : Result(); }},
      {"urem",
       [](int8_t A, int8_t B) {
         return B ? Result(uint8_t(A) % uint8_t(B)) : Result();
       }},
      {"shl",
       [](int8_t A, int8_t B) -> Result {
         return uint8_t(B) < 8 ? A << B : 0;
       }},
      {"shr",
       [](int8_t A, int8_t B) -> Result {
         return A >> std::min<int>(uint8_t(B), 7);
       }},
      {"and", [](int8_t A, int8_t B) -> Result { return A & B; }},
      {"or", [](int8_t A, int8_t B) -> Result { return A | B; }},
      {"ne", [](int8_t A, int8_t B) { return A != B ? Result(A) : Result(); }},
      {"lt", [](int8_t A, int8_t B) { return A < B ? Result(A) : Result(); }},
      {"ge", [](int8_t A, int8_t B) { return A >= B ? Result(A) : Result(); }},
      {"ult", [](int8_t A, int8_t B) {
         return uint8_t(A) < uint8_t(B) ? Result(A) : Result();
       }}};
  std::mt19937 Random(1);
  auto Draw = [&] {
    int Low = int8_t(Random()) >> Random() % 7;
    return std::pair(Low,
                     std::min<int>(Low + Random() % 3 * (Random() % 9), 127));
  };
  for (const auto &[Name, Compute] : Operations)
    for (int Round = 0; Round < 500; ++Round) {
      auto [LowA, HighA] = Draw();
      auto [LowB, HighB] = Draw();
      std::string Text = llvm::formatv(
          "n8 {0};n8 {1};either8 0 1;n8 {2};n8 {3};either8 3 4;{4}8 2 5", LowA,
          HighA, LowB, HighB, Name);
      Interval Bound = last(Text);
      for (int A = LowA; A <= HighA; ++A)
        for (int B = LowB; B <= HighB; ++B)
          if (Result Value = Compute(int8_t(A), int8_t(B)))
            ASSERT_TRUE(Bound.Low <= int8_t(*Value) &&
                        int8_t(*Value) <= Bound.High)
                << Text;
    }
}

TEST(Formula, BoundsACounterUnlessItCanWrap) {
  auto Counter = [](int Limit) {
    return last("n8 5;n8 8;any8 0;n8 " + std::to_string(Limit) +
                ";lt8 2 3;add8 4 1;counter8 0 1 5");
  };
  EXPECT_EQ(Counter(100), (Interval{5, 107}));
  EXPECT_EQ(Counter(125), Interval::all(8));
}

TEST(Ranges, CompareWhatIsTouchedAndNotThePointers) {
  // The first pointer's 64 bytes are written, and the second's from field 2 on read.
  KernelInfo Kernel{
      .Fields = {{0, 0, 8}, {1, 0, 8}, {2, 0, 8}},
      .Touched = {.Written = {0},
                  .Read = {1},
                  .Bounds = {{0, 1}, {1, 3}},
                  .Offsets = parse("n64 64;below64 0;field64 2;add64 1 2")}};
  auto Overlap = [&](std::array<uint64_t, 3> Values) {
    auto Read = [&](const Field &F) { return Values[F.Param]; };
    return Ranges(Kernel, {}, Read, {}, {}).findOverlap(Read).has_value();
  };
  EXPECT_FALSE(Overlap({4096, 4160, 0}));
  EXPECT_TRUE(Overlap({4096, 4159, 0}));
  EXPECT_FALSE(Overlap({4096, 4096, 64}));
  EXPECT_TRUE(Overlap({1 << 20, 4096, (1 << 20) - 4096}));
  EXPECT_FALSE(Overlap({0, 0, 0}));
  EXPECT_TRUE(Ranges(Kernel, {}).isOpen());
}

} // namespace
