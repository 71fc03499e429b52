#include "Variant.h"
#include "AddressTable.h"
#include "Sweep.h"

using namespace llvm;

namespace jitspec {

static size_t attributeOf(CUfunction F, CUfunction_attribute Name) {
  int Value = 0;
  driver().FuncGetAttribute(&Value, Name, F);
  return Value;
}

Expected<std::unique_ptr<Variant>> Variant::load(const Prototype &Original,
                                                 CompiledCode Code,
                                                 const std::string &Kernel,
                                                 ArrayRef<uint64_t> Addresses,
                                                 std::string Key) {
  if (Error E = bindAddresses(Code, Addresses))
    return E;
  const Driver &D = driver();
  auto V = std::make_unique<Variant>(Original, nullptr);
  V->Key = std::move(Key);
  V->Rule = Code.Rule;
  CUresult Result = D.ModuleLoadData(&V->Module, Code.Bytes.c_str());
  if (Result == CUDA_SUCCESS)
    Result = D.ModuleGetFunction(&V->Function, V->Module, Kernel.c_str());
  // Were it left to the first launch, that launch could wait for ever.
  if (Result == CUDA_SUCCESS)
    Result = D.FuncLoad(V->Function);
  if (Result == CUDA_SUCCESS) {
    // Registers are handed out in eights.
    V->IsLarger =
        V->Rule.Threads > V->Rule.ProgramThreads || V->Rule.Overlaps ||
        alignTo(attributeOf(V->Function, CU_FUNC_ATTRIBUTE_NUM_REGS), 8) >
            alignTo(Original.Registers, 8) ||
        attributeOf(V->Function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) >
            size_t(Original.SharedBytes);
    return V;
  }
  V->unload();
  return checkDriver(Result, "loading a variant");
}

bool Variant::outgrowsStack() const {
  auto FrameOf = [](CUfunction F) {
    return attributeOf(F, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  };
  size_t Limit = 0;
  driver().CtxGetLimit(&Limit, CU_LIMIT_STACK_SIZE);
  return Rule.GrowsStack ||
         FrameOf(Function) > std::max(Limit, FrameOf(Original.Function));
}

void Variant::unload() {
  if (Module)
    driver().ModuleUnload(std::exchange(Module, nullptr));
}

static bool isCooperative(const Launch &L) {
  return any_of(L.Attributes, [](const CUlaunchAttribute &A) {
    return A.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && A.value.cooperative;
  });
}

/// Blocks that wait for each other must all fit at once if the original's do,
/// although a variant may use more registers.
bool Variant::staysResident(const Launch &L) {
  uint64_t Threads =
      Original.DeclaredThreads ? Original.DeclaredThreads : L.threads();
  uint64_t Key = L.SharedBytes << 11 | Threads, Known = Occupancy;
  if (Known >> 16 != Key) {
    Known = Key;
    for (CUfunction F : {Original.Function, Function}) {
      int Blocks = 0;
      driver().OccupancyMaxActiveBlocks(&Blocks, F, static_cast<int>(Threads),
                                        L.SharedBytes);
      Known = Known << 8 | std::min(Blocks, 255);
    }
    Occupancy = Known;
  }
  uint64_t Theirs = Known >> 8 & 255, Ours = Known & 255;
  // The grid of such a kernel may count clusters.
  if (Original.DeclaredThreads)
    return Ours >= Theirs;
  if (L.blocks() > Theirs * Original.Multiprocessors)
    return !isCooperative(L);
  // The launch may have only a part of the GPU, as in a green context.
  return Ours >= std::min(Theirs, L.blocks());
}

bool Variant::accepts(const Launch &L) {
  if (!Original.allows(L) || (Rule.changesLaunch() && !L.Attributes.empty()))
    return false;
  // If it spins itself, it is its neighbours that need the room.
  if (IsLarger && Original.Beside->maySpinBeside(L))
    return false;
  if (uint32_t Wanted = Original.Epoch; Epoch != Wanted) {
    if (!Original.copyTo(Function))
      return false;
    Occupancy = 0;
    Epoch = Wanted;
  }
  return !(Original.MayWait || isCooperative(L)) || staysResident(L);
}

bool Variant::launch(const Launch &L) {
  if (!accepts(L))
    return false;
  Extent Grid = grid(L), Block = block(L);
  static constexpr CUlaunchAttribute Early{
      .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
      .value = {.programmaticStreamSerializationAllowed = 1}};
  ArrayRef<CUlaunchAttribute> Attributes =
      Rule.Overlaps ? ArrayRef(Early) : L.Attributes;
  size_t SharedBytes = L.SharedBytes;
  if (Rule.Steered && !SharedBytes)
    SharedBytes = LaunchRule::Forwards + Sweep::turn();
  else
    Sweep::noteForward(L);
  CUlaunchConfig Config{Grid.X,
                        Grid.Y,
                        Grid.Z,
                        Block.X,
                        Block.Y,
                        Block.Z,
                        static_cast<unsigned>(SharedBytes),
                        L.Stream,
                        const_cast<CUlaunchAttribute *>(Attributes.data()),
                        static_cast<unsigned>(Attributes.size())};
  return driver().LaunchKernelEx(&Config, Function, L.Args, nullptr) ==
         CUDA_SUCCESS;
}

} // namespace jitspec
