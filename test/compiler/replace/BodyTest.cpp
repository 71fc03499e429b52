#include "Assembler.h"
#include "HeaderStamp.h"
#include "TestImage.h"
#include "llvm/Support/FileSystem.h"
#include <fstream>

using namespace jitspec;

static constexpr const char *Program = R"(
@mark = private constant [20 x i8] c"jitspec.replaceable\00", section "llvm.metadata"
@llvm.global.annotations = appending global [2 x {ptr, ptr}]
  [{ptr, ptr} {ptr @_Z5forcef, ptr @mark},
   {ptr, ptr} {ptr @_Z4dragf, ptr @mark}], section "llvm.metadata"
@gain = addrspace(1) externally_initialized global float 0.0, align 4
@published = addrspace(1) externally_initialized global ptr @_Z4halff
define float @_Z5forcef(float %x) {
  %y = fadd float %x, 4.0
  ret float %y
}
define float @_Z4dragf(float %x) {
  %y = fmul float %x, 32.0
  ret float %y
}
define ptx_kernel void @both(ptr %p) {
  %x = load float, ptr %p
  %y = call float @_Z5forcef(float %x)
  %z = call float @_Z4dragf(float %y)
  store float %z, ptr %p
  ret void
}
define float @_Z4halff(float %x) {
  %y = fmul float %x, 0.5
  ret float %y
}
define ptx_kernel void @k(ptr %p) {
  %x = load float, ptr %p
  %y = call float @_Z5forcef(float %x)
  store float %y, ptr %p
  ret void
}
define ptx_kernel void @apply(ptr byval({ptr, ptr}) align 8 %s) {
  %p = load ptr, ptr %s
  %at = getelementptr i8, ptr %s, i64 8
  %f = load ptr, ptr %at
  %x = load float, ptr %p
  %y = call float %f(float %x)
  store float %y, ptr %p
  ret void
})";

static constexpr const char *Four = "0f40800000", *Half = "0f3F000000";

static constexpr const char *Source = R"(
extern __device__ float gain;
__device__ float half(float);
__device__ float jitspec_default(float);
__device__ float force(float x) {
  return half(jitspec_default(x)) * gain + sinf(x) + OFFSET;
})";

static std::string ptxBody(const std::string &Target, const std::string &Type) {
  return ".version 8.0\r\n.target " + Target + "\r\n.address_size 64\r\n" +
         "// .visible .func comment()\r\n"
         ".visible .func (.param .b32 r) twice(.param ." +
         Type +
         " x) {\r\n"
         ".reg .f32 v; ld.param.f32 v, [x]; add.f32 v, v, v;\r\n"
         "st.param.f32 [r], v; ret; }\r\n";
}

namespace {

class Bodies : public testing::Test {
protected:
  std::string finishText(const Body &Given) const {
    return Test.compile({.What = Unit::Body, .Bodies = {Given}}).Body;
  }

  Body finish(const Body &Given) const {
    std::string Text = finishText(Given);
    EXPECT_THAT(Text, Not(failsWith("")));
    return expectedToOptional(fromJsonText<Body>(Text)).value_or(Body());
  }

  static Body force(BodyKind Kind, const std::string &Code) {
    return {.Replaces = "_Z5forcef", .Kind = Kind, .Code = {Code}};
  }

  std::string failureOf(const std::string &IR) const {
    return finishText(force(BodyKind::Bitcode, bitcodeOf(IR)));
  }

  /// Writes a header, and gives the option that finds it.
  std::string header(const std::string &Name, const std::string &Text) {
    if (Folder.empty())
      EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("headers", Folder));
    std::ofstream(std::string(Folder) + "/" + Name) << Text;
    return "-I" + std::string(Folder);
  }

  void TearDown() override {
    if (!Folder.empty())
      EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
  }

  TestImage Test{Program};
  llvm::SmallString<128> Folder;
};

} // namespace

TEST_F(Bodies, SourceIsInlinedWithTheProgramsOwnSymbols) {
  Body Given = force(BodyKind::Source, Source);
  Given.Options = {"-D", "OFFSET=16.f"};
  Compilation Result = Test.compile({.Bodies = {finish(Given)}});
  EXPECT_THAT(Result.PTX,
              AllOf(HasSubstr(Four), HasSubstr(Half), HasSubstr("0f41800000"),
                    HasSubstr("[__jitspec_addresses+8]"),
                    Not(HasSubstr("call"))));
  EXPECT_THAT(Result.Cubin, isCubin());
}

TEST_F(Bodies, NvrtcServesWithoutClang) {
  Test.Config.Clang = "none";
  Body Given = force(BodyKind::Source, Source);
  Given.Options = {"-DOFFSET=16.f"};
  Body Finished = finish(Given);
  EXPECT_EQ(Finished.Kind, BodyKind::PTX);
  for (auto Choice : {AssemblerChoice::Ptxas, AssemblerChoice::NvJitLink}) {
    Test.Config.Assembler = Choice;
    Compilation Result = Test.compile({.Bodies = {Finished}});
    EXPECT_THAT(Result.Cubin, isCubin());
    // It is in the kernel's own PTX, where it can be inlined.
    EXPECT_THAT(Result.PTX,
                AllOf(HasSubstr("0f41800000"), Not(HasSubstr(".extern"))));
  }
}

TEST_F(Bodies, CurandWorksAndAChangedHeaderIsNoticed) {
  Body Given = force(BodyKind::Source, R"(
    #include <curand_kernel.h>
    #include "model.h"
    __device__ float force(float x) {
      curandState State;
      curand_init(Seed, x, 0, &State);
      return curand_normal(&State) + curand_poisson(&State, x);
    })");
  for (const char *Clang : {"", "none"}) {
    Test.Config.Clang = Clang;
    Given.Options = {header("model.h", "constexpr int Seed = 1;\n")};
    Body Finished = finish(Given);
    std::vector<std::string> Watched;
    for (const IncludedFile &File : Finished.Headers)
      Watched.push_back(File.Path.substr(Folder.size()) +
                        (File.Hash == IncludedFile::Missing ? " missing" : ""));
    EXPECT_THAT(Watched,
                testing::ElementsAre("/curand_kernel.h missing", "/model.h"));
    EXPECT_EQ(headerStamp(Finished), "");
    header("model.h", "constexpr int Seed = 2;\n");
    EXPECT_NE(headerStamp(Finished), "");
  }
}

TEST_F(Bodies, NvrtcNoticesHeadersBehindMacrosAndLinks) {
  Test.Config.Clang = "none";
  Body Given =
      force(BodyKind::Source,
            "#include MODEL\n__device__ float force(float) { return K; }");
  header("two.h", "constexpr float K = 2;");
  Given.Options = {header("one.h", "constexpr float K = 1;"),
                   "-DMODEL=\"now.h\""};
  ASSERT_FALSE(llvm::sys::fs::create_link("one.h", Folder + "/now.h"));
  Body Finished = finish(Given);
  EXPECT_EQ(headerStamp(Finished), "");
  ASSERT_FALSE(llvm::sys::fs::remove(Folder + "/now.h"));
  ASSERT_FALSE(llvm::sys::fs::create_link("two.h", Folder + "/now.h"));
  EXPECT_NE(headerStamp(Finished), "");
}

TEST_F(Bodies, ANewHeaderThatWouldBeFoundIsNoticed) {
  Body Given = force(BodyKind::Source, R"(
    #include "outer.h"
    #include <curand_globals.h>
    #define BY_MACRO "macro.h"
    #include BY_MACRO
    #if __has_include("absent.h") || __has_include(<optional.h>)
    #endif
    __device__ float force(float x) { return x; })");
  header("outer.h", "#include <inner.h>\n");
  header("inner.h", "");
  std::string Last = header("macro.h", "");
  Given.Options = {Last + "/first", Last};
  ASSERT_FALSE(llvm::sys::fs::create_directory(Folder + "/first"));
  for (const char *Clang : {"", "none"}) {
    Test.Config.Clang = Clang;
    Body Finished = finish(Given);
    header("first/unrelated.h", "");
    for (std::string Name : {"first/outer.h", "first/inner.h", "first/macro.h",
                             "curand_globals.h", "optional.h"}) {
      EXPECT_EQ(headerStamp(Finished), "");
      header(Name, "");
      EXPECT_NE(headerStamp(Finished), "") << Name;
      ASSERT_FALSE(llvm::sys::fs::remove(Folder + "/" + Name));
    }
  }
}

TEST_F(Bodies, AHeaderSavedDuringTheCompileIsReadAgain) {
  Body Given =
      force(BodyKind::Source,
            "#include <k.h>\n__device__ float force(float) { return K; }");
  Given.Options = {header("k.h", "#define K 0.5f\n")};
  header("clang", "#!/bin/sh\nclang++-22 \"$@\" && cd \"${0%/*}\" && "
                  "{ grep -q 4 k.h || echo '#define K 4.f' >k.h; }\n");
  Test.Config.Clang = std::string(Folder) + "/clang";
  ASSERT_FALSE(llvm::sys::fs::setPermissions(Test.Config.Clang,
                                             llvm::sys::fs::owner_all));
  EXPECT_THAT(Test.ptx({.Bodies = {finish(Given)}}),
              AllOf(testing::ContainsRegex("0f40800000|1082130432"),
                    Not(HasSubstr(Half))));
}

TEST_F(Bodies, VariablesOfASharedHeaderAreThePrograms) {
  TestImage Sharing(std::string(Program) + R"(
    @_ZL5Scale = internal addrspace(1) externally_initialized global float 32.0, align 4
    @Table = addrspace(4) externally_initialized global [4 x float] zeroinitializer, align 4
    define ptx_kernel void @set(float %x) {
      store float %x, ptr addrspace(1) @_ZL5Scale
      ret void
    })");
  ASSERT_THAT(Sharing.Image.module().variableNames(),
              testing::ElementsAre("Table", "_ZL5Scale", FunctionTable.str(),
                                   "gain", "published"));
  Body Given = force(BodyKind::Source, R"(
    #include "shared.h"
    static __device__ float Own[2] = {1, 2};
    static __device__ float *const Unused = &Scale;
    __device__ float force(float x) {
      return Table[int(x)] * Scale + gain + Own[x > 1];
    })");
  Given.Options = {header("shared.h", "static __device__ float Scale = 32;\n"
                                      "__constant__ float Table[4];\n"
                                      "__device__ float gain = 0.5;\n")};
  for (const char *Clang : {"", "none"}) {
    Sharing.Config.Clang = Clang;
    std::string Text =
        Sharing.compile({.What = Unit::Body, .Bodies = {Given}}).Body;
    ASSERT_THAT(Text, Not(failsWith("")));
    Compilation Result =
        Sharing.compile({.Bodies = {cantFail(fromJsonText<Body>(Text))}});
    EXPECT_THAT(Result.Cubin, isCubin());
    EXPECT_THAT(Result.PTX,
                AllOf(testing::ContainsRegex(R"(addresses(\+0)?\])"),
                      HasSubstr("addresses+8]"), HasSubstr("addresses+24]"),
                      Not(HasSubstr("0f42000000")), Not(HasSubstr(Half))));
  }
}

TEST_F(Bodies, ABodysOwnTablesStayItsOwn) {
  TestImage Namesakes(std::string(Program) + R"(
    @_ZL1W = internal addrspace(1) externally_initialized global float 0.0, align 4
    define ptx_kernel void @set(float %x) {
      store float %x, ptr addrspace(1) @_ZL1W
      ret void
    })");
  Body Given = force(BodyKind::Source, R"(
    #include "width.h"
    static __device__ float W = 0.5f;
    namespace n { __device__ const float Zeros[8] = {}; }
    __device__ float force(float x) { return x * W + n::Zeros[int(x)]; })");
  Given.Options = {header("width.h", "// The width W of a tile.\n")};
  for (const char *Clang : {"", "none"}) {
    Namesakes.Config.Clang = Clang;
    std::string Text =
        Namesakes.compile({.What = Unit::Body, .Bodies = {Given}}).Body;
    ASSERT_THAT(Text, Not(failsWith("")));
    EXPECT_THAT(
        Namesakes.compile({.Bodies = {cantFail(fromJsonText<Body>(Text))}}).PTX,
        AllOf(HasSubstr(Half), Not(HasSubstr("[__jitspec_addresses"))));
  }
}

TEST_F(Bodies, AHelperDoesNotPassForAnInlineEntry) {
  Body Inline = force(BodyKind::Source, R"(
    #define R 8.314f
    #define F 96485.f
    __device__ float square(float x) { return x * x; }
    static __device__ double force(double x) { return x; } // Not force(float).
    __forceinline__ __device__ float force(float x) { return square(x) + 7; })");
  Body Declared = force(BodyKind::Source, R"(
    __device__ float force(float);
    __device__ float mine(float x) { return x; })");
  Body Wrapped = force(BodyKind::Source, R"(
    static __device__ float force(float x) { return x * x; }
    __device__ float mine(float x) { return force(x) + 1; })");
  for (const char *Clang : {"", "none"}) {
    Test.Config.Clang = Clang;
    EXPECT_EQ(finish(Wrapped).Entry, "_Z4minef");
    EXPECT_THAT(finishText(Inline), failsWith("neither static nor inline"));
    EXPECT_EQ(finish(Declared).Entry, "_Z4minef");
  }
}

TEST_F(Bodies, PtxBodiesCallEachOthersNewCode) {
  Test.Config.Clang = "none";
  Body Drag =
      force(BodyKind::Source,
            "__device__ float force(float);\n"
            "__device__ float body(float x) { return force(x) * 0.5f; }");
  Drag.Replaces = "_Z4dragf";
  Drag = finish(Drag);
  for (const Body &Force :
       {force(BodyKind::Source,
              "__device__ float body(float x) { return x + 16; }"),
        force(BodyKind::Source,
              "__device__ float force(float x) { return x + 16; }"),
        force(BodyKind::Bitcode,
              bitcodeOf("define float @f(float %x) {\n"
                        "%y = fadd float %x, 16.0\nret float %y }"))})
    for (const std::vector<Body> &Both :
         {std::vector{Drag, finish(Force)}, std::vector{finish(Force), Drag}}) {
      Compilation Result = Test.compile({.Kernel = "both", .Bodies = Both});
      EXPECT_THAT(Result.Cubin, isCubin());
      EXPECT_THAT(Result.PTX, AllOf(HasSubstr("0f41800000"), HasSubstr(Half),
                                    Not(HasSubstr(Four))));
    }
}

TEST_F(Bodies, DiagnosticsHaveTheUsersLineNumbers) {
  Body Given = force(BodyKind::Source, "\n\n__device__ int f() { return y; }");
  EXPECT_THAT(finishText(Given), failsWith("body.cu:3:"));
  Test.Config.Clang = "none";
  EXPECT_THAT(finishText(Given), failsWith("body.cu(3)"));
  Given.Options = {"-O0"};
  EXPECT_THAT(finishText(Given), failsWith("unknown option '-O0'"));
}

TEST_F(Bodies, AnIntDoesNotPassForAFloat) {
  for (const char *Clang : {"", "none"}) {
    Test.Config.Clang = Clang;
    for (const char *Text :
         {"__device__ int force(float x) { return x; }",
          "extern \"C\" __device__ float force(int x) { return x; }",
          "#define R 1\n#define T 2\n"
          "namespace n { enum E { A }; __device__ E mine(float) { return A; } "
          "}",
          "__device__ float force(double x) { return x; }\n"
          "__device__ auto force(float x) noexcept { return 1; } // The end."})
      EXPECT_THAT(finishText(force(BodyKind::Source, Text)),
                  failsWith("wrong signature"))
          << Text;
    EXPECT_EQ(
        finish(force(BodyKind::Source,
                     "__device__ int force(int x) { return x; }\n"
                     "__device__ const float force(float x) { return x; }"))
            .Entry,
        "_Z5forcef");

    Body Target = finish({.Code = {"__device__ float f(int x) { return x; }"}});
    EXPECT_THAT(Test.ptx({.Kernel = "apply", .Callees = {{0, 8, "", Target}}}),
                failsWith("wrong signature"));
  }
}

TEST_F(Bodies, NvrtcTellsWhichTypesAreFloatingPoint) {
  Test.Config.Clang = "none";
  Body Finished = finish({.Code = {R"(
    template <int N> struct Vector { float At[N]; };
    __device__ void f(double, const float *, float &, Vector<2>, bool, float) {})"}});
  EXPECT_EQ(Finished.Types, "-fii-if");
}

TEST_F(Bodies, BadBitcodeIsRefused) {
  EXPECT_THAT(finishText(force(BodyKind::Bitcode, "BC\xc0\xde garbage!")),
              failsWith("damaged"));
  EXPECT_THAT(failureOf("define float @_Z5forcei(i32) { ret float 0.0 }"),
              failsWith("wrong signature: (int) in place of (float)"));
  EXPECT_THAT(failureOf("define i32 @_Z5forcef(float) { ret i32 0 }"),
              failsWith("i32 (float) in place of float (float)"));
  EXPECT_THAT(failureOf("define void @a() { ret void }\n"
                        "define void @b() { ret void }"),
              failsWith("no single function 'force'; it has a, b"));
  EXPECT_THAT(failureOf(R"(declare float @_Z4gonev()
                           define float @force(float) {
                             %y = call float @_Z4gonev()
                             ret float %y
                           })"),
              failsWith("unresolved symbol 'gone()'"));
  EXPECT_THAT(failureOf(R"(@sum = addrspace(1) global float 0.0
                           define float @force(float %x) {
                             %y = atomicrmw fadd ptr addrspace(1) @sum, float %x monotonic
                             ret float %y
                           })"),
              failsWith("variable of its own that changes ('sum')"));
  EXPECT_THAT(failureOf(R"(@gain = external addrspace(4) global float
                           define float @force(float) {
                             %y = load float, ptr addrspace(4) @gain
                             ret float %y
                           })"),
              failsWith("different sizes or memory spaces"));
  Body Unknown = force(BodyKind::PTX, ptxBody("sm_80", "b32"));
  Unknown.Replaces = "_Z4halff";
  EXPECT_THAT(finishText(Unknown), failsWith("no replaceable function"));
}

TEST_F(Bodies, PtxAndCubinsAreLinked) {
  std::string PTX = ptxBody("sm_80", "b32");
  Toolkit Kit = cantFail(Toolkit::find());
  std::string Cubin =
      cantFail(assemble({PTX, {.SM = 90}, {"-c"}}, Kit, AssemblerChoice::Ptxas))
          .Cubin;
  for (const Body &Given :
       {force(BodyKind::PTX, PTX), force(BodyKind::Cubin, Cubin)}) {
    Compilation Result = Test.compile({.Bodies = {finish(Given)}});
    EXPECT_THAT(Result.PTX, AllOf(HasSubstr("twice"), Not(HasSubstr(Four))));
    EXPECT_THAT(Result.Cubin, isCubin());
  }
}

TEST_F(Bodies, BadLibrariesAreRefused) {
  EXPECT_THAT(finishText(force(BodyKind::PTX, ptxBody("sm_100", "b32"))),
              failsWith("PTX for sm_100 cannot run on sm_90"));
  for (auto Choice : {AssemblerChoice::NvJitLink, AssemblerChoice::Ptxas}) {
    Test.Config.Assembler = Choice;
    EXPECT_THAT(finishText(force(BodyKind::PTX, ptxBody("sm_80", "b64"))),
                failsWith("Prototype doesn't match"));
  }
  EXPECT_THAT(finishText(force(BodyKind::PTX,
                               ptxBody("sm_80", "b32") +
                                   ".extern .global .align 8 .f64 gain;")),
              failsWith("'gain' with different sizes"));
  EXPECT_THAT(finishText(force(BodyKind::PTX,
                               ptxBody("sm_80", "b32") +
                                   ".global .b8 _ZN1n1CE[32];\n.func count() { "
                                   ".reg .b64 a; mov.u64 a,  _ZN1n1CE; add.s64 "
                                   "a, a, 4; st.u32 [a], 1; ret; }")),
              failsWith("variable of its own"));
  EXPECT_THAT(finishText(force(BodyKind::PTX, "hello")), failsWith("not PTX"));
  EXPECT_THAT(finishText(force(BodyKind::PTX, ptxBody("sm_80", "b32") +
                                                  ".global .u32 calls;")),
              failsWith("variable of its own"));
  EXPECT_THAT(finishText(force(BodyKind::PTX,
                               ptxBody("sm_80", "b32") +
                                   ".global .u32 calls = 1;\n.func count() { "
                                   "red.global.add.u32 [calls], 1; ret; }")),
              failsWith("variable of its own"));
  EXPECT_THAT(finishText(force(BodyKind::Cubin, "\177ELF")),
              failsWith("damaged"));
}

TEST_F(Bodies, PointersBecomeDirectCalls) {
  auto Calling = [&](const Callee &Target) {
    return Test.compile({.Kernel = "apply", .Callees = {Target}});
  };
  EXPECT_THAT(Test.Image.module().Functions, testing::ElementsAre("_Z4halff"));
  EXPECT_THAT(Calling({0, 8, "_Z4halff"}).PTX,
              AllOf(HasSubstr(Half), Not(HasSubstr("call"))));

  Body Library =
      finish({.Kind = BodyKind::PTX, .Code = {ptxBody("sm_80", "b32")}});
  Compilation Linked = Calling({0, 8, "", Library});
  EXPECT_THAT(Linked.PTX,
              AllOf(HasSubstr("twice"), Not(HasSubstr("prototype"))));
  EXPECT_THAT(Linked.Cubin, isCubin());

  Body Wide =
      finish({.Kind = BodyKind::PTX, .Code = {ptxBody("sm_80", "b64")}});
  EXPECT_THAT(Calling({0, 8, "", Wide}).Cubin,
              failsWith("Prototype doesn't match"));

  Body Wrong = finish({.Kind = BodyKind::Bitcode,
                       .Code = {bitcodeOf("define void @f() { ret void }")}});
  EXPECT_THAT(Calling({0, 8, "", Wrong}).PTX,
              failsWith("argument 0+8: 'f' has the wrong signature"));
  EXPECT_THAT(Calling({0, 0, "_Z4halff"}).PTX, failsWith("needs a callee"));
}
