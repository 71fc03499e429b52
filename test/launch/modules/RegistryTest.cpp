#include "Registry.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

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

// Look-ups come at any point between the calls of a library that loads or goes.
TEST(Registry, FindsWhatAPlainListWould) {
  const Cudart Runtime{};
  const char Stubs[6] = {};
  void *Handles[5] = {};
  using Listed = std::pair<void **, std::set<const void *>>;
  std::vector<Listed> List;
  Registry All;
  std::mt19937 Random(1);
  for (int Step = 0; Step < 20'000; ++Step) {
    void **Handle = &Handles[Random() % std::size(Handles)];
    const void *Stub = &Stubs[Random() % std::size(Stubs)];
    auto Open = std::ranges::find(List, Handle, &Listed::first);
    unsigned Action = Random() % 8;
    if (Open == List.end()) {
      All.add(Runtime, Handle, nullptr);
      List.push_back({Handle, {}});
    } else if (Action == 0) {
      ASSERT_EQ(All.remove(Handle)->Handle, Handle);
      List.erase(Open);
    } else if (Action < 4) {
      All.addSymbol(Handle, {Stub, "k", Module::SymbolKind::Kernel});
      Open->second.insert(Stub);
    } else {
      std::vector<void **> Want, Got;
      for (const auto &[Owner, Symbols] : List)
        if (Symbols.contains(Stub))
          Want.push_back(Owner);
      for (const Registry::Definition &D : All.find(Runtime, Stub)) {
        ASSERT_EQ(D.Symbol.Host, Stub);
        Got.push_back(D.Owner->Handle);
      }
      ASSERT_EQ(Got, Want) << "at step " << Step;
    }
  }
}
