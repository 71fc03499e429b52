#include "Registry.h"
#include <gtest/gtest.h>

using namespace jitspec;

TEST(Registry, AHandleIsForgottenWithTheLastDefinitionOfItsKernel) {
  const Cudart Runtime{};
  const char Stub = 0, Handle = 0;
  void *Modules[2] = {};
  Registry All;
  auto Open = [&](void **Module) {
    All.add(Runtime, Module, nullptr);
    All.addSymbol(Module, {&Stub, "k", Module::SymbolKind::Kernel});
  };
  Open(&Modules[0]);
  Open(&Modules[1]);
  All.addAlias(&Handle, &Stub, /*IsStandIn=*/false);
  All.remove(&Modules[0]);
  EXPECT_EQ(All.find(Runtime, &Handle).size(), 1U);

  // The library comes back at the same address, but the handle may not.
  All.remove(&Modules[1]);
  Open(&Modules[0]);
  EXPECT_EQ(All.find(Runtime, &Stub).size(), 1U);
  EXPECT_TRUE(All.find(Runtime, &Handle).empty());
}
