// What the compiler returns beside the code.

#include "TestImage.h"

using namespace jitspec;

static const char *const Marks = R"(
  define ptx_kernel void @k(ptr %out) {
    %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
    %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
    %at = getelementptr [64 x i32], ptr %out, i32 %y, i32 %x
    store i32 1, ptr %at
    ret void
  })";

TEST(Result, TheLaunchRuleSaysWhichAxisWasMerged) {
  TestImage Test(Marks);
  auto Merged = [&](Extent Grid) {
    return Test
        .compile({.Assumed = {.Grid = Grid}, .Recipe = Recipe{.Merge = 4}},
                 Stage::IR)
        .Rule.grid(Grid);
  };
  EXPECT_EQ(Merged({8, 12, 1}), (Extent{2, 12, 1}));
  EXPECT_EQ(Merged({9, 12, 1}), (Extent{9, 3, 1}));
  EXPECT_EQ(Merged({5, 9, 1}), (Extent{5, 3, 1}));
  EXPECT_EQ(Merged({3, 3, 1}), (Extent{3, 3, 1}));
  EXPECT_FALSE(Test.compile({}).Rule.changesLaunch());
}

/// Keeps 64 values alive at once, and has 400 bytes of stack and 1,000 of shared
/// memory.
static std::string demandingKernel() {
  std::string Loads, Stores;
  for (int I = 0; I < 64; ++I) {
    std::string Value = "%v" + std::to_string(I);
    Loads += Value + " = load volatile i32, ptr %out\n";
    Stores += "store volatile i32 " + Value + ", ptr %out\n";
  }
  return R"(
    @tile = internal addrspace(3) global [250 x i32] undef
    define ptx_kernel void @k(ptr %out, i32 %i, i32 %j) {
      %frame = alloca [100 x i32]
      %local = getelementptr i32, ptr %frame, i32 %i
      store volatile i32 1, ptr %local
      %other = getelementptr i32, ptr %frame, i32 %j
      %back = load volatile i32, ptr %other
      %shared = getelementptr i32, ptr addrspace(3) @tile, i32 %i
      store volatile i32 %back, ptr addrspace(3) %shared
    )" + Loads +
         Stores + "ret void }";
}

TEST(Result, EachAssemblerReportsTheResources) {
  for (AssemblerChoice Choice :
       {AssemblerChoice::Ptxas, AssemblerChoice::NvJitLink}) {
    SCOPED_TRACE(nameOf(Choice).str());
    TestImage Free(demandingKernel()),
        Capped(demandingKernel(), {.PtxasArgs = {"--maxrregcount=32"}});
    Free.Config.Assembler = Capped.Config.Assembler = Choice;
    Resources Uses = Free.compile({}).Uses.value_or(Resources());
    EXPECT_GT(Uses.Registers, 64U);
    EXPECT_EQ(Uses, (Resources{Uses.Registers, 0, 0, 400, 1000}));

    Uses = Capped.compile({}).Uses.value_or(Resources());
    EXPECT_EQ(Uses.Registers, 32U);
    EXPECT_GE(Uses.SpillStores, 32U * 4);
    EXPECT_LT(Uses.SpillStores, 100U * 4);
    EXPECT_EQ(Uses.SpillLoads, Uses.SpillStores);
    EXPECT_GE(Uses.Stack, 400 + Uses.SpillStores);
  }
}

TEST(Result, SpillsHaveRoomForAWholeLastWarp) {
  std::string Bounded = demandingKernel();
  Bounded.insert(Bounded.find(") {") + 1, R"( "nvvm.maxntid"="33,3")");
  auto SharedBytes = [](const std::string &Kernel, Extent Block) {
    return TestImage(Kernel)
        .compile({.Assumed = {.Block = Block},
                  .Recipe = Recipe{.Tighten = 2, .Spill = 1}})
        .Uses.value_or(Resources())
        .Shared;
  };
  uint32_t Whole = SharedBytes(demandingKernel(), {128, 1, 1});
  EXPECT_GT(Whole, 2000U);
  EXPECT_EQ(SharedBytes(demandingKernel(), {97, 1, 1}), Whole);
  EXPECT_EQ(SharedBytes(Bounded, {33, 3, 1}), Whole);
}

TEST(Result, EveryKnobKeepsTheProgramsRegisterCap) {
  std::string Attributed = demandingKernel();
  Attributed.insert(Attributed.find(") {") + 1, R"( "nvvm.maxnreg"="40")");
  TestImage ByFlag(demandingKernel(), {.PtxasArgs = {"-maxrregcount", "40"}}),
      ByAttribute(Attributed);
  for (const Knob &K : knobs()) {
    CompileRequest Request{.Assumed = {.Block = {128, 1, 1}},
                           .Recipe = Recipe()};
    *Request.Recipe.*K.Member = K.Least;
    for (const TestImage *Test : {&ByFlag, &ByAttribute})
      EXPECT_LE(Test->compile(Request).Uses.value().Registers, 40U)
          << K.Word.str();
  }
}

TEST(Result, PtxThatIsLeftToTheDriverHasNoResources) {
  TestImage Test(Marks);
  Test.Config.Assembler = AssemblerChoice::Driver;
  EXPECT_EQ(Test.compile({}).Uses, std::nullopt);
}
