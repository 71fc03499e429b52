// The launch rule is whatever was stored with the code, and not what its recipe
// and facts would suggest.

#include "CacheFixture.h"
#include "SavedKernel.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace jitspec;

using StoredRule = CacheFixture;

TEST_F(StoredRule, ReachesTheRuntimeAndTheSavedKernel) {
  ELF::Elf64_Ehdr Header{
      .e_ident = "\177ELF", .e_machine = ELF::EM_CUDA, .e_flags = 90};
  CompileRequest Request{
      Unit::Kernel, "k", {90}, {.Grid = {8, 8, 1}}, Recipe{.Merge = 2}};
  for (LaunchRule Rule : {LaunchRule{{0, 2, 0}}, LaunchRule()}) {
    ASSERT_NE(Rule, LaunchRule::ofVersion1(Request.Recipe, Request.Assumed));
    Entry Made = sampleEntry(1);
    Made.Summary.Rule = Rule;
    Made.Summary.Uses = {1, 2, 3, 4, 5};
    Made.Details = {.Inputs = KeyInputs{.Request = Request, .Source = {80}},
                    .Interface = KernelInterface{{.Name = "k"}}};
    Made.Code.assign(reinterpret_cast<char *>(&Header), sizeof Header);
    ASSERT_EQ(failure(cache().store(Made)), "");

    CompiledCode Code = cache().find(keyOf(1)).value();
    EXPECT_EQ(Code.Rule, Rule);
    EXPECT_EQ(Code.Uses, Made.Summary.Uses);
    std::string Saved = encodeSavedKernel(
        cantFail(extractKernel(cache().findEntry(keyOf(1)).value(), "")));
    EXPECT_EQ(cantFail(decodeSavedKernel(Saved)).Rule, Rule);
  }
}
