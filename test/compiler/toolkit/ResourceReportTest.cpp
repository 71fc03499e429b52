#include "ResourceReport.h"
#include "Assembler.h"
#include <gtest/gtest.h>

using namespace jitspec;

TEST(ResourceReport, ALinkedKernelCountsWhatItCalls) {
  std::string Head = ".version 8.8\n.target sm_90\n.address_size 64\n";
  std::string Kernel = Head + R"(
    .extern .func f(.param .b64 at);
    .visible .entry k(.param .b64 i) {
      .reg .b64 r; .param .b64 at;
      ld.param.b64 r, [i]; st.param.b64 [at], r; call f, (at);
    })";
  std::string Library = Head + R"(
    .visible .func f(.param .b64 at) {
      .local .align 8 .b8 frame[800]; .reg .b64 r, l;
      ld.param.b64 r, [at]; mov.u64 l, frame; add.u64 l, l, r;
      st.local.b64 [l], r; ld.local.b64 l, [frame]; st.global.b64 [r], l;
    })";
  for (AssemblerChoice Choice :
       {AssemblerChoice::Ptxas, AssemblerChoice::NvJitLink}) {
    Assembly Linked =
        cantFail(assemble({Kernel, {90}, {"-v"}, false, {Library}},
                          cantFail(Toolkit::find()), Choice));
    std::optional<Resources> Uses = readResourceReport(Linked.Log);
    ASSERT_TRUE(Uses) << Linked.Log;
    EXPECT_EQ(Uses->Stack, 800U) << Linked.Log;
  }
  EXPECT_EQ(readResourceReport("ptxas info : 0 bytes gmem"), std::nullopt);
}
