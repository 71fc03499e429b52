#include "Assembler.h"
#include <gtest/gtest.h>

using namespace jitspec;

TEST(Assembler, PtxThatIsTooNewForEitherIsLeftToTheDriver) {
  Toolkit Both = cantFail(Toolkit::find()), OnlyLibrary = Both;
  OnlyLibrary.Ptxas.clear();
  for (const Toolkit &Kit : {Both, OnlyLibrary}) {
    llvm::Expected<Assembly> Result = assemble(
        {".version 99.0\n.target sm_90\n", {90}}, Kit, AssemblerChoice::Auto);
    ASSERT_TRUE(bool(Result)) << toString(Result.takeError());
    EXPECT_EQ(Result->Assembler, "driver");
  }
}
