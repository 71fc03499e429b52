#include "CpuKernel.h"
#include "llvm/ExecutionEngine/ExecutionEngine.h"
#include "llvm/ExecutionEngine/MCJIT.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <ucontext.h>

using namespace llvm;

namespace jitspec {
namespace {

struct Fiber {
  ucontext_t Context{};
  std::vector<char> Stack = std::vector<char>(size_t{1} << 16);
  bool Done = false;
};

struct Machine {
  Extent Thread, Block, BlockIndex, Grid;
  uint64_t GridId = 0;
  ucontext_t Scheduler{};
  Fiber *Running = nullptr;
  function_ref<void()> Body;
};

} // namespace

static Machine Now;

template <Extent Machine::*Register>
static void defineRegister(StringRef Name) {
  auto Define = [&](StringRef Axis, uint32_t (*Read)()) {
    sys::DynamicLibrary::AddSymbol(("cpu.read.ptx.sreg." + Name + Axis).str(),
                                   reinterpret_cast<void *>(Read));
  };
  Define(".x", [] { return (Now.*Register).X; });
  Define(".y", [] { return (Now.*Register).Y; });
}

template <class Real> static int toInt(Real X) { return static_cast<int>(X); }

static void barrier() { swapcontext(&Now.Running->Context, &Now.Scheduler); }

static uint32_t threadNumber() {
  return Now.Thread.Y * Now.Block.X + Now.Thread.X;
}

/// Guards vote by whole warps only where every thread of the block does.
static uint32_t voteAll(uint32_t Mask, uint32_t Vote) {
  if (Mask == 1)
    return Vote & 1;
  static std::array<bool, 1024> Votes;
  Votes[threadNumber()] = Vote & 1;
  barrier();
  bool All =
      !is_contained(ArrayRef(Votes).slice(threadNumber() & ~31U, 32), false);
  barrier();
  return All;
}

CpuModule::CpuModule(std::unique_ptr<Module> M,
                     const StringMap<void *> &Memory) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  defineRegister<&Machine::Thread>("tid");
  defineRegister<&Machine::Block>("ntid");
  defineRegister<&Machine::BlockIndex>("ctaid");
  defineRegister<&Machine::Grid>("nctaid");
  sys::DynamicLibrary::AddSymbol("cpu.barrier.cta.sync.aligned.all",
                                 reinterpret_cast<void *>(barrier));

  // Where warps may not be full, each thread is a warp of its own.
  auto Define = [](StringRef Name, uint32_t (*Call)(uint32_t, uint32_t)) {
    sys::DynamicLibrary::AddSymbol(Name, reinterpret_cast<void *>(Call));
  };
  Define("cpu.activemask", [](uint32_t, uint32_t) { return 1U; });
  Define("cpu.read.ptx.sreg.lanemask.lt",
         [](uint32_t, uint32_t) { return 0U; });
  Define("cpu.vote.all.sync", voteAll);
  Define("cpu.mulhi.ui", [](uint32_t A, uint32_t B) {
    return uint32_t(uint64_t(A) * B >> 32);
  });
  Define("cpu.mulhi.i", [](uint32_t A, uint32_t B) {
    return uint32_t(int64_t(int32_t(A)) * int32_t(B) >> 32);
  });
  // Some launches of a zigzag variant are steered each way, and some not.
  Define("cpu.read.ptx.sreg.dynamic_smem_size",
         [](uint32_t, uint32_t) { return uint32_t(Now.GridId / 2 % 4); });
  Define("cpu.read.ptx.sreg.laneid",
         [](uint32_t, uint32_t) { return threadNumber() % 32; });
  sys::DynamicLibrary::AddSymbol("cpu.f2i.rz",
                                 reinterpret_cast<void *>(toInt<float>));
  sys::DynamicLibrary::AddSymbol("cpu.d2i.rz",
                                 reinterpret_cast<void *>(toInt<double>));

  // The only assembly is that which reads the number of the launch.
  Type *Long = Type::getInt64Ty(M->getContext());
  FunctionCallee GridId = M->getOrInsertFunction("cpu.gridid", Long);
  sys::DynamicLibrary::AddSymbol(
      "cpu.gridid", reinterpret_cast<void *>(+[] { return Now.GridId; }));
  for (Function &F : *M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
        Call->setCalledFunction(GridId);

  M->setTargetTriple(Triple(sys::getProcessTriple()));
  M->setDataLayout("");
  for (Function &F : *M) {
    F.removeFnAttr("target-cpu");
    F.removeFnAttr("target-features");
    if (F.getCallingConv() == CallingConv::PTX_Kernel)
      F.setCallingConv(CallingConv::C);
    if (StringRef Name = F.getName(); Name.consume_front("llvm.nvvm."))
      F.setName("cpu." + Name.str());
  }
  for (GlobalVariable &V : M->globals())
    if (void *Address = Memory.lookup(V.getName());
        Address && !V.hasLocalLinkage())
      V.replaceAllUsesWith(ConstantExpr::getIntToPtr(
          ConstantInt::get(Long, reinterpret_cast<uintptr_t>(Address)),
          V.getType()));
  if (GlobalVariable *Used = M->getNamedGlobal("llvm.compiler.used"))
    Used->eraseFromParent();
  Engine.reset(
      EngineBuilder(std::move(M)).setOptLevel(CodeGenOptLevel::None).create());
}

CpuModule::~CpuModule() = default;

void *CpuModule::function(const std::string &Name) const {
  Engine->finalizeObject();
  if (Engine->hasError())
    reportFatalUsageError(Twine(Engine->getErrorMessage()));
  return Engine->getPointerToFunction(Engine->FindFunctionNamed(Name));
}

static void runBlock(MutableArrayRef<Fiber> Fibers) {
  for (Fiber &F : Fibers) {
    getcontext(&F.Context);
    F.Context.uc_stack = {F.Stack.data(), 0, F.Stack.size()};
    F.Context.uc_link = &Now.Scheduler;
    F.Done = false;
    makecontext(
        &F.Context,
        [] {
          Now.Body();
          Now.Running->Done = true;
        },
        0);
  }
  while (!all_of(Fibers, [](const Fiber &F) { return F.Done; }))
    for (uint32_t I = 0; I < Fibers.size(); ++I) {
      Now.Thread = {I % Now.Block.X, I / Now.Block.X, 0};
      Now.Running = &Fibers[I];
      if (!Now.Running->Done)
        swapcontext(&Now.Scheduler, &Now.Running->Context);
    }
}

void runGrid(Extent Grid, Extent Block, function_ref<void()> Thread) {
  // Launches come in pairs, and the second of each is to be odd and even in turn.
  static uint64_t Launches;
  Now.GridId = Launches++ / 2;
  Now.Grid = Grid;
  Now.Block = Block;
  Now.Body = Thread;
  std::vector<Fiber> Fibers(size_t{Block.X} * Block.Y);
  for (uint32_t I = 0; I < Grid.X * Grid.Y; ++I) {
    Now.BlockIndex = {I % Grid.X, I / Grid.X, 0};
    runBlock(Fibers);
  }
}

} // namespace jitspec
