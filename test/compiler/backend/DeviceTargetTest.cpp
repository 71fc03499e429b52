#include "DeviceTarget.h"
#include "TestImage.h"

using namespace jitspec;

TEST(DeviceTarget, AnOptionOfOursThatLLVMLacksIsAnError) {
  llvm::LLVMContext Context;
  llvm::Module M("m", Context);
  M.setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  auto Target = cantFail(DeviceTarget::create(M, {80}, {}));
  EXPECT_EQ(toString(Target->setOption("unroll-threshold=7")), "");
  EXPECT_THAT(toString(Target->setOption("unrol-threshold=7")),
              HasSubstr("no option 'unrol-threshold'"));
  EXPECT_THAT(toString(Target->setOption("unroll-count=many")),
              HasSubstr("refuses"));
}

TEST(DeviceTarget, AnOptionOfTheProgramMayBeForAnotherTarget) {
  TestImage Test("define ptx_kernel void @k() { ret void }",
                 {.LlvmArgs = {"-of-a-plugin=1"}});
  EXPECT_THAT(Test.compile({}).Cubin, isCubin());
}
