#include "AddressTable.h"
#include "Assembler.h"
#include "Backend.h"
#include "Decompress.h"
#include "TestImage.h"
#include "llvm/Support/FileSystem.h"

using namespace jitspec;

static constexpr const char *Program = R"(
@count = internal addrspace(1) global i32 0
@unused = addrspace(1) externally_initialized global i32 0
define ptx_kernel void @k(ptr %out, i32 %n, i1 %on) "nvvm.maxntid"="128" {
  %old = atomicrmw add ptr addrspace(1) @count, i32 %n monotonic
  store i32 %old, ptr %out
  store i1 %on, ptr %out
  ret void
}
define ptx_kernel void @tied(ptr %f) {
  call void %f()
  ret void
})";

TEST(Compiler, VariantKeepsNameTargetBoundsAndParameters) {
  EXPECT_THAT(TestImage(Program).ptx({.Assumed = {{exactly(1, 77)}}}),
              AllOf(HasSubstr(".entry k("), HasSubstr(".target sm_80"),
                    HasSubstr(".maxntid 128"), HasSubstr(".u32 k_param_1"),
                    HasSubstr(", 77;"), Not(HasSubstr("tied"))));
}

TEST(Compiler, HomeHasEveryVariableAndOnlyKernelsWithHazards) {
  TestImage Test(Program);
  EXPECT_THAT(Test.ptx({.What = Unit::Home}),
              AllOf(HasSubstr(".visible .global .align 4 .u32 count"),
                    HasSubstr("unused"), HasSubstr(".entry tied"),
                    Not(HasSubstr(".entry k"))));
  EXPECT_THAT(Test.ptx({.What = Unit::Module}), HasSubstr(".entry k"));
  EXPECT_THAT(Test.ptx({.Kernel = "tied"}), failsWith("function pointer"));
}

TEST(Compiler, EveryAssemblerLeavesATableThatCanBeBound) {
  TestImage Test(Program);
  for (auto [Choice, Name] : {std::pair{AssemblerChoice::Ptxas, "ptxas 13"},
                              {AssemblerChoice::NvJitLink, "nvJitLink 13"},
                              {AssemblerChoice::Driver, "driver"}}) {
    Test.Config.Assembler = Choice;
    Compilation Result = Test.compile({});
    EXPECT_THAT(Result.Assembler, HasSubstr(Name));
    CompiledCode Code{CodeKind::Cubin, Result.Cubin};
    if (Choice == AssemblerChoice::Driver)
      Code = {CodeKind::PTX, Result.PTX};
    EXPECT_EQ(toString(bindAddresses(Code, {0x1000})), "");
  }
}

TEST(Compiler, AnArchThatNoAssemblerKnowsIsLeftToTheDriver) {
  TestImage Test(Program);
  Compilation Result = Test.compile({.GPU = {.SM = 200}});
  EXPECT_EQ(Result.Cubin, "");
  EXPECT_THAT(Result.PTX, HasSubstr(".target sm_80"));
  Test.Config.Assembler = AssemblerChoice::Ptxas;
  EXPECT_THAT(Test.compile({.GPU = {.SM = 200}}).Cubin, failsWith("sm_200"));
  EXPECT_THAT(Test.ptx({.GPU = {.SM = 75}}), failsWith("cannot run on sm_75"));
  EXPECT_THAT(toString(checkArch({.SM = 200})), HasSubstr("unknown arch"));
}

TEST(Compiler, FactsMustFitTheKernel) {
  TestImage Test(Program);
  auto With = [&](const Facts &F) { return Test.ptx({.Assumed = F}); };
  EXPECT_THAT(With({{exactly(3, 1)}}), failsWith("there is no argument 3"));
  EXPECT_THAT(With({{exactly(1, 1, 2)}}), failsWith("has no 4 bytes"));
  EXPECT_THAT(With({{exactly(1, 1), exactly(1, 2)}}), failsWith("overlap"));
  EXPECT_THAT(With({{{0, 0, 8, ~0ULL, 64}}}), failsWith("is a pointer"));
  EXPECT_THAT(With({{{2, 0, 1, 255, 2}}}), failsWith("is a bool"));
  EXPECT_THAT(With({{{1, 0, 4, 1, 2}}}), failsWith("outside its mask"));
  EXPECT_THAT(With({.Block = {64, 32, 1}}), failsWith("no GPU runs a block"));
  EXPECT_THAT(With({.Grid = {1, 65536, 1}}), failsWith("no GPU runs a grid"));
  EXPECT_THAT(With({.Constants = {{"count"}}}), failsWith("cannot be a fact"));
  EXPECT_THAT(With({.Distinct = true}), failsWith("cannot be a fact"));
}

TEST(Compiler, ALaunchSaysNothingOfAKernelThatDeclaresItsBlock) {
  TestImage Test(
      R"(define ptx_kernel void @k() "nvvm.reqntid"="16,4,1" { ret void })");
  EXPECT_EQ(cantFail(Test.Image.kernel("k")).DeclaredThreads, 64U);
  EXPECT_THAT(Test.ptx({.Assumed = {.Block = {1, 1, 1}}}),
              failsWith("declares its own block size"));
  EXPECT_THAT(Test.ptx({.Assumed = {.Grid = {2, 1, 1}}}),
              failsWith("declares its own block size"));
}

TEST(Compiler, AssemblerFlagsAreKept) {
  TestImage Test(Program, {.PtxasArgs = {"--no-such-flag"}});
  EXPECT_THAT(Test.compile({}).Cubin, failsWith("no-such-flag"));
}

TEST(Compiler, UnoptimizedModulesTakeFacts) {
  TestImage Test(R"(
    @v = addrspace(4) externally_initialized constant i32 0
    define ptx_kernel void @k(ptr %out, i32 %n) noinline optnone {
      %slot = alloca i32
      store i32 %n, ptr %slot
      %x = load i32, ptr addrspacecast (ptr addrspace(4) @v to ptr)
      store i32 %x, ptr %out
      ret void
    })",
                 {.OptLevel = 0});
  Compilation Result = Test.compile({.Assumed = {{exactly(1, 77)}}});
  EXPECT_THAT(Result.IR, AllOf(HasSubstr("store i32 77"), HasSubstr("alloca")));
  EXPECT_THAT(Result.Cubin, isCubin());
}

TEST(Compiler, WithoutContractionApproximationsAreNotFolded) {
  const char *Math = R"(
    define ptx_kernel void @k(ptr %out, float %x, float %y) {
      %e = call float @llvm.nvvm.lg2.approx.f(float %x)
      %p = fmul float %e, %y
      %s = fadd float %p, %x
      store float %s, ptr %out
      ret void
    })";
  CompileRequest Request{.Assumed = {{exactly(1, 0x3fa00000)}}};
  EXPECT_THAT(TestImage(Math, {.FpContract = "fast"}).ptx(Request),
              AllOf(HasSubstr("fma.rn"), Not(HasSubstr("xor"))));
  EXPECT_THAT(TestImage(Math, {.FpContract = "off"}).ptx(Request),
              AllOf(HasSubstr("[__jitspec_zero]"), HasSubstr("add.rn"),
                    HasSubstr("0f3FA00000"), Not(HasSubstr("fma"))));
}

TEST(Compiler, AKernelThatManagesItsRegistersGetsNoLimit) {
  TestImage Test(R"(
    define ptx_kernel void @k() {
      call void asm sideeffect "setmaxnreg.inc.sync.aligned.u32 232;", ""()
      ret void
    })");
  EXPECT_THAT(Test.ptx({.Assumed = {.Block = {384, 1, 1}},
                        .Recipe = Recipe{.Roomy = 1}}),
              AllOf(HasSubstr("setmaxnreg"), Not(HasSubstr(".maxntid"))));
}

TEST(Compiler, TheHomeHashCoversWhatAssemblyCalls) {
  auto HashWith = [](const std::string &Value) {
    return TestImage("define i32 @helper() { ret i32 " + Value + R"( }
      define ptx_kernel void @k() {
        call void asm sideeffect "call.uni (r), helper, ();", ""()
        ret void
      })")
        .Image.module()
        .HomeHash;
  };
  EXPECT_EQ(HashWith("1"), HashWith("1"));
  EXPECT_NE(HashWith("1"), HashWith("2"));
}

TEST(Compiler, ABlockStrideLoopBecomesStraightCode) {
  TestImage Test(R"(
    define ptx_kernel void @k(ptr %out, i32 %n) {
    entry:
      %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %step = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
      br label %loop
    loop:
      %i = phi i32 [%first, %entry], [%next, %loop]
      %at = getelementptr inbounds i32, ptr %out, i32 %i
      store i32 %i, ptr %at
      %next = add nsw i32 %i, %step
      %more = icmp slt i32 %next, %n
      br i1 %more, label %loop, label %done
    done:
      ret void
    })");
  EXPECT_THAT(Test.ptx({.Assumed = {{exactly(1, 1024)}, {256, 1, 1}}}),
              AllOf(HasSubstr("+3072]"), Not(HasSubstr("bra"))));
}

TEST(Compiler, HomeIsLinkedWithTheDeviceRuntime) {
  TestImage Test(R"(
    declare i32 @__cudaCDP2GetLastError()
    define ptx_kernel void @k(ptr %out) {
      %e = call i32 @__cudaCDP2GetLastError()
      store i32 %e, ptr %out
      ret void
    })");
  for (auto Choice : {AssemblerChoice::Ptxas, AssemblerChoice::NvJitLink}) {
    Test.Config.Assembler = Choice;
    EXPECT_THAT(Test.compile({.What = Unit::Home}).Cubin, isCubin());
  }
}

TEST(Compiler, KeepsTheFilesOfEachStage) {
  llvm::SmallString<128> Folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("kept", Folder));
  TestImage Test(Program);
  Test.Config.KeepDir = Folder.str();
  std::string Stem = Test.compile({}).KeptAs;
  for (const char *End : {".fatbin", ".request.json", ".ll", ".ptx", ".cubin"})
    EXPECT_TRUE(llvm::sys::fs::exists(Stem + End)) << End;
  EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
}

TEST(Compiler, ANarrowedImageGivesTheSameKeyAndCode) {
  TestImage Test(Program);
  std::string Payload = cantFail(narrowImage(Test.Image, {"k"}));
  BitcodeImage Narrow = cantFail(BitcodeImage::open(Payload));
  EXPECT_LT(cantFail(decompressBitcode(Narrow)).size(),
            cantFail(decompressBitcode(Test.Image)).size());
  CompileRequest Request{Unit::Kernel, "k", {.SM = 90}};
  EXPECT_EQ(cantFail(KeyInputs::of(Narrow, Request)).key(),
            cantFail(KeyInputs::of(Test.Image, Request)).key());
  EXPECT_EQ(cantFail(compile(Narrow, Request, {}, Stage::PTX)).PTX,
            Test.ptx(Request));
}

TEST(Toolkit, OneThatIsNamedMustExist) {
  EXPECT_THAT(toString(Toolkit::find("/nonexistent").takeError()),
              HasSubstr("is not a CUDA toolkit"));
}
