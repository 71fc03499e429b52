// Usage: differential CAPTURED.bc SEED ROUNDS
//
// For each kernel, draws a launch and some facts that hold for it, compiles a
// variant with the real pipeline, and runs both it and the captured IR on the
// CPU. Then it changes all that the facts leave open, and runs both again.

#include "CheckFacts.h"
#include "Compiler.h"
#include "CpuKernel.h"
#include "ImageBuilder.h"
#include "Inputs/Signature.h"
#include "Ranges.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include <map>
#include <random>

using namespace llvm;
using namespace jitspec;

static ExitOnError Check("differential: ");
static std::mt19937_64 Random;

static unsigned below(size_t Limit) { return Random() % Limit; }

namespace {

struct Memory {
  alignas(256) unsigned Buffers[3][MaxThreads * Slots + 64];
  unsigned State[MaxThreads], Table[TableSize];
  int Sizes[3];
};

struct Launch {
  unsigned *Out;
  const unsigned *In, *Maybe;
  int N;
  unsigned A;
  long long B;
  bool Flag;
  float X;
  Params P;
  Extent Grid, Block;

  char *bytes(uint32_t Param, uint32_t Offset) {
    const std::array<void *, 9> Places{&Out, &In,   &Maybe, &N, &A,
                                       &B,   &Flag, &X,     &P};
    return static_cast<char *>(Places[Param]) + Offset;
  }
};

} // namespace

static Memory Device;

static int drawInteger() {
  return below(4) ? static_cast<int>(below(40) << below(3) * 2)
                  : static_cast<int>(Random());
}

static Launch drawLaunch(bool Distinct) {
  auto Into = [](int Buffer) {
    return Device.Buffers[Buffer] + (1 << below(7));
  };
  unsigned *Out = Into(0);
  return {Out,
          Distinct || below(2) ? Into(1) : Out,
          below(2) ? Into(1) : nullptr,
          drawInteger(),
          static_cast<unsigned>(drawInteger()),
          drawInteger() * (1LL << below(31)),
          below(2) != 0,
          static_cast<float>(below(64)) / 7,
          {drawInteger(),
           below(2) != 0,
           static_cast<short>(drawInteger()),
           Distinct || below(2) ? Into(2) : Out,
           {drawInteger(), drawInteger(), drawInteger()},
           below(64) / 3.0,
           Device.Sizes},
          {1 + below(9), 1 + below(4), 1},
          {1 + below(8), 1 + below(2), 1}};
}

static Facts drawFacts(const KernelInfo &Kernel, Launch &L, bool Distinct) {
  Facts F{.Distinct = Distinct};
  F.ByBounds =
      Distinct && Kernel.Touched.boundedPart().allowsDistinct() && below(2);
  for (const Field &Place : Kernel.Fields) {
    uint64_t Value = 0, Full = FieldFact::fullMask(Place.Size), Mask = Full;
    std::memcpy(&Value, L.bytes(Place.Param, Place.Offset), Place.Size);
    uint64_t LowZeros = ~Value & (Value - 1) & Full;
    uint64_t HighZeros = ~maskTrailingOnes<uint64_t>(bit_width(Value)) & Full;
    if (Place.Kind == FieldKind::Pointer)
      Mask = LowZeros;
    else if (Place.Kind == FieldKind::Integer)
      Mask = std::array{
          Full,           Full, LowZeros, HighZeros, LowZeros | HighZeros,
          Random() & Full}[below(6)];
    if (Mask && below(4))
      F.Fields.push_back(
          {Place.Param, Place.Offset, Place.Size, Mask, Value & Mask});
  }
  F.Block = {below(4) ? L.Block.X : 0, below(4) ? L.Block.Y : 0, 1};
  F.Grid = {below(4) ? L.Grid.X : 0, below(4) ? L.Grid.Y : 0, 1};
  for (const Cell &C : Kernel.Cells) {
    auto *Start = reinterpret_cast<const char *>(Device.Table);
    if (!C.At.isConstant())
      std::memcpy(static_cast<void *>(&Start), L.bytes(C.At.Param, C.At.Member),
                  8);
    if (Start && canAssume(C, Kernel, F) && below(4))
      F.Memory.push_back({C.At, {{Start + C.At.Offset, C.Size}}});
  }
  if (F.Memory.empty() && is_contained(Kernel.Variables, "Table") && below(2))
    F.Constants.push_back(
        {"Table",
         {{reinterpret_cast<char *>(Device.Table), sizeof Device.Table}}});
  return F;
}

/// Another launch for which \p F holds. Pointers stay, with their aliasing.
static Launch vary(Launch L, const KernelInfo &Kernel, const Facts &F) {
  for (const Field &Place : Kernel.Fields) {
    // The manifest may take a bool in a copied struct for an integer.
    if (Place.Kind != FieldKind::Integer ||
        L.bytes(Place.Param, Place.Offset) == static_cast<void *>(&L.P.On))
      continue;
    uint64_t Value = drawInteger();
    for (const FieldFact &Fact : F.Fields)
      if (Fact.Param == Place.Param && Fact.Offset == Place.Offset)
        Value = (Value & ~Fact.Mask) | Fact.Bits;
    std::memcpy(L.bytes(Place.Param, Place.Offset), &Value, Place.Size);
  }
  // The variant must notice that a fact about memory has ceased to hold.
  Device.Sizes[below(3)] += static_cast<int>(below(2));
  if (F.Constants.empty())
    Device.Table[below(TableSize)] += below(2);
  L.Block.X = F.Block.X ? F.Block.X : 1 + below(8);
  L.Grid.Y = F.Grid.Y ? F.Grid.Y : 1 + below(4);
  return L;
}

static std::string run(void *Kernel, const Launch &L,
                       const LaunchRule &Rule = {}) {
  auto Before = std::make_unique<Memory>(Device);
  runGrid(Rule.grid(L.Grid), Rule.block(L.Block), [&] {
    reinterpret_cast<void (*)(KERNEL_PARAMETERS)>(Kernel)(
        L.Out, L.In, L.Maybe, L.N, L.A, L.B, L.Flag, L.X, L.P);
  });
  std::string After(reinterpret_cast<char *>(&Device), sizeof Device);
  Device = *Before;
  return After;
}

/// Whether all that the launch changes lies within the bounds of its footprint.
static bool keepsToBounds(void *Code, const KernelInfo &Kernel, Launch L) {
  auto Read = [&](const Field &F) {
    uint64_t Value = 0;
    std::memcpy(&Value, L.bytes(F.Param, F.Offset), F.Size);
    return Value;
  };
  auto Spans = Ranges(Kernel, {}, Read, L.Block, L.Grid).spans(Read);
  std::string After = run(Code, L);
  return all_of(enumerate(After), [&](auto Byte) {
    const char *At = reinterpret_cast<char *>(&Device) + Byte.index();
    auto Address = reinterpret_cast<uint64_t>(At);
    return *At == Byte.value() || any_of(Spans, [&](const Ranges::Span &S) {
      return S.Written && S.Begin <= Address && Address < S.End;
    });
  });
}

static std::unique_ptr<Module> parse(StringRef IR, LLVMContext &Context) {
  SMDiagnostic Fault;
  std::unique_ptr<Module> M = parseIR({IR, "IR"}, Fault, Context);
  if (!M)
    Check(createStringError(Fault.getMessage()));
  return M;
}

/// Each knob is off or has one of its first few values.
static Recipe drawRecipe() {
  Recipe R;
  for (const Knob &K : knobs())
    if (below(2))
      R.*K.Member = std::min<unsigned>(K.Least + below(3), K.Most);
  return R;
}

static bool agree(const BitcodeImage &Image, const KernelInfo &Kernel,
                  const CpuModule &Generic, std::map<std::string, int> &Tally) {
  for (unsigned &Word : MutableArrayRef(reinterpret_cast<unsigned *>(&Device),
                                        sizeof Device / sizeof(unsigned)))
    Word = Random();
  for (int &Size : Device.Sizes)
    Size = drawInteger() % 64;
  bool Distinct = Kernel.Touched.allowsDistinct() && below(2);
  Launch L = drawLaunch(Distinct);
  Tally["bounded"] += Kernel.Touched.boundsWrites();
  if (Kernel.Touched.boundsWrites() &&
      !keepsToBounds(Generic.function(Kernel.Name), Kernel, L)) {
    errs() << Kernel.Name << " writes outside its bounds\n";
    return false;
  }
  CompileRequest Request{.Kernel = Kernel.Name,
                         .GPU = Image.module().Target,
                         .Assumed = drawFacts(Kernel, L, Distinct),
                         .Recipe = drawRecipe()};
  Request.Recipe = Request.Recipe->fittedTo(Kernel, Request.Assumed);
  Compilation Compiled = Check(compile(Image, Request, {}, Stage::IR));
  for (const Knob &K : knobs())
    Tally["knob " + K.Word.str()] += *Request.Recipe.*K.Member != 0;
  size_t Rows = StringRef(Compiled.IR).count("\n@__jitspec_rows");
  Tally["one array on chip"] += Rows == 1;
  Tally["several arrays on chip"] += Rows > 1;
  Tally["distinct"] += Distinct;
  Tally["merged"] += Compiled.Rule.MergedBlocks != Extent();
  Tally["merged with a barrier in a loop"] +=
      Request.Recipe->Merge && StringRef(Kernel.Name).ends_with("Rounds");
  Tally["merged in lockstep"] += Request.Recipe->Merge && Request.Recipe->Jam;
  Tally["constants"] += !Request.Assumed.Constants.empty();
  Tally["guarded constants"] +=
      any_of(Request.Assumed.Memory,
             [](const MemoryFact &F) { return F.At.isConstant(); });
  Tally["guarded structs"] +=
      any_of(Request.Assumed.Memory,
             [](const MemoryFact &F) { return !F.At.isConstant(); });
  Tally["variables"] += !Kernel.Variables.empty();
  ++Tally["variants"];

  StringMap<void *> Variables{{"State", Device.State}, {"Table", Device.Table}};
  std::vector<void *> Addresses;
  Addresses.reserve(Kernel.Variables.size());
  for (const std::string &Name : Kernel.Variables)
    Addresses.push_back(Variables.at(Name));
  LLVMContext Context;
  CpuModule Variant(
      parse(Compiled.IR, Context),
      {{"__jitspec_addresses", static_cast<void *>(Addresses.data())}});
  for (int Try = 0; Try < 4; ++Try, L = vary(L, Kernel, Request.Assumed))
    if (run(Generic.function(Kernel.Name), L) !=
        run(Variant.function(Kernel.Name), L, Compiled.Rule)) {
      errs() << "memory differs for " << toJsonText(Request) << '\n';
      return false;
    }
  return true;
}

int main(int Count, char **Arguments) {
  if (Count != 4)
    Check(createStringError("usage: differential CAPTURED.bc SEED ROUNDS"));
  auto File = Check(errorOrToExpected(MemoryBuffer::getFile(Arguments[1])));
  Random.seed(std::stoul(Arguments[2]));
  std::string Payload = Check(buildBitcodeImage(
      File->getBuffer(), {.SM = 80},
      {.LlvmArgs = {"-jitspec-widen-copies", "-jitspec-unroll-more"}}));
  BitcodeImage Image = Check(BitcodeImage::open(Payload));
  LLVMContext Context;
  CpuModule Generic(parse(File->getBuffer(), Context),
                    {{"State", Device.State}, {"Table", Device.Table}});

  std::map<std::string, int> Tally;
  for (const KernelInfo &Kernel : Check(Image.kernels()))
    for (int Round = std::stoi(Arguments[3]); Round > 0; --Round)
      if (!agree(Image, Kernel, Generic, Tally))
        return 1;
  for (const auto &[What, Times] : Tally)
    outs() << What << ": " << Times << '\n';
  return 0;
}
